"""Import this before a framework, so that a developer's tracing settings send no test anywhere."""

import os

for _name in list(os.environ):
    if _name.startswith(("LANGSMITH_", "LANGCHAIN_", "OTEL_")):
        del os.environ[_name]

os.environ |= {
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "ENABLE_INSTRUMENTATION": "false",
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
}
