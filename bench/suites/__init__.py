"""One module for each part of Carom that has a speed target."""
