"""The messages of the API, generated from proto/throng/v1 by scripts/update-docs."""
