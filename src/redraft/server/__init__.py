"""The doors for other programs and for editors, each in a folder.

    runs/   /api/runs          chat/   /v1
    page/   / and /page        mcp/    MCP, on standard input and output

An HTTP request passes `guards`, and a route of `app` turns it into a run (`openings`) within what
the operator allows (`offer`). The `desk` journals and queues the run, the `workroom` advances it,
and its `feed` keeps the live events for readers. MCP shares only `sharing` and `vetting`.
"""
