"""Tests of the second verifier. `.ci/second-verifier` runs them."""
