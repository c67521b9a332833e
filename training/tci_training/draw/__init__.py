"""Drawn training pictures. They stand in for appliances, wall switches and displays, of which there are few labelled photos."""
