"""The doors for other programs and for editors, each in a folder.

    runs/   /api/runs          chat/   /v1
    page/   / and /page        mcp/    MCP, on standard input and output

An HTTP request passes the `guards` and reaches a route of the `app`. `preparation` turns it into a
run with the `run_options` that the operator allows. The `run_queue` journals and queues the run,
the `run_thread` advances it, and its `feed` keeps the live events for readers. MCP shares only
`options`, `schemas`, `settings` and `validation`.
"""
