"""A second verifier of membership proofs, written from the documents alone. See README.md."""
