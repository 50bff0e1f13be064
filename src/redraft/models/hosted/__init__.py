"""Models behind a server.

A `HostedModel` is made of three separate things: a `Wire`, which speaks a protocol, an `Endpoint`,
which is an address with its credentials, and a `Profile`, which holds a server's quirks.
"""
