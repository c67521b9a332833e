"""The recipes of the detector, the key reader and the display reader. See docs/networks.md."""
