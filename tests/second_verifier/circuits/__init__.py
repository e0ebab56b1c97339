"""The circuits whose keys a verifier derives. See docs/formats/circuits.md."""
