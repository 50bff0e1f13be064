"""The page for editors. `assets/` runs in the browser; the rest works out what it shows."""
