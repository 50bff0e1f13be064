"""House styles, from a guide or from what an editor keeps changing."""
