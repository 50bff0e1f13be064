"""The page and its assets, and the routes that only the page calls."""

from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

_ASSETS = {path.name: path for path in (Path(__file__).parent / "assets").iterdir()}


def router() -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    @routes.get("/")
    @routes.get("/assets/{name}")
    def asset(name: str = "index.html") -> FileResponse:
        if name not in _ASSETS:
            raise HTTPException(404, f"The page has no asset {name!r}.")
        return FileResponse(_ASSETS[name])

    return routes
