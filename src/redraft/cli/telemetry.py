"""Sending the command's spans where the standard OTEL_* variables say."""

import os
import sys

from redraft.cli.output import tell
from redraft.errors import InputError
from redraft.extras import require_extra


def export_traces() -> None:
    """The variables may be meant for other programs, so a fault in them stops no command."""
    if (names := _exporters()) and sys.argv[1:2] != ["check"]:  # which makes no span
        try:
            _install(names)
        except (ValueError, OSError) as error:
            tell(f"Warning: No traces are sent. {error}")


def _exporters() -> set[str]:
    if _setting("SDK_DISABLED") == "true":
        return set()
    usual = "otlp" if _otlp_setting("ENDPOINT") else "none"
    return {name.strip() for name in (_setting("TRACES_EXPORTER") or usual).split(",")} - {"none"}


def _install(names: set[str]) -> None:
    require_extra("otel")
    from opentelemetry import trace
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor, ConsoleSpanExporter

    if not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        return  # a launcher such as opentelemetry-instrument has set one up
    if not names <= {"otlp", "console"}:
        raise InputError("Set OTEL_TRACES_EXPORTER to otlp, console or none.")
    if "otlp" in names and _otlp_setting("PROTOCOL") not in ("", "http/protobuf"):
        raise InputError(
            "Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, and name the collector's HTTP port."
        )
    resource = Resource.create({"service.name": "redraft"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource)  # it sends what is left as the process exits
    for name in names:
        exporter = OTLPSpanExporter() if name == "otlp" else ConsoleSpanExporter(out=sys.stderr)
        provider.add_span_processor(BatchSpanProcessor(exporter))
    trace.set_tracer_provider(provider)


def _otlp_setting(name: str) -> str:
    return _setting(f"EXPORTER_OTLP_TRACES_{name}") or _setting(f"EXPORTER_OTLP_{name}")


def _setting(name: str) -> str:
    return os.environ.get(f"OTEL_{name}", "").strip().lower()
