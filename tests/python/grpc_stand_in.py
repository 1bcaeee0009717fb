"""A gRPC server on loopback that is not Throng's."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import grpc


@contextlib.contextmanager
def grpc_server(answer=None):
    """Yields its address. `answer(path, requests, context)` yields each call's responses, as bytes.

    Without one, it has no calls.
    """

    class Everything(grpc.GenericRpcHandler):
        def service(self, call):
            return answer and grpc.stream_stream_rpc_method_handler(
                lambda requests, context: answer(call.method, requests, context)
            )

    server = grpc.server(ThreadPoolExecutor(8), [Everything()])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(None).wait()
