"""Sources as passages, and the claims that a text makes of them."""
