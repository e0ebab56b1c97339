"""The circuit proofs of versions 3 and 4. See docs/formats/sumcheck-proofs.md."""
