"""The halves of versions 1 and 2. See docs/formats/zkfft-halves.md."""
