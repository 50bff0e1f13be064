"""Models behind a server: wire protocols, providers, retries and prices."""
