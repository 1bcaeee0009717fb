"""A `--preload` for Dask's scheduler and workers, so that a broken TLS link harms no other.

Current builds of Python leave a failed write in OpenSSL's error queue, which a thread's sockets
share. The next link that waits for data then takes that error for its own, and Dask closes it.
"""

import contextlib
import ssl


class _TidySocket(ssl.SSLSocket):
    def close(self) -> None:
        # Dask closes a socket as soon as it fails. The ssl module has no call that empties the
        # queue, but does so whenever it refuses a list of ciphers.
        with contextlib.suppress(ssl.SSLError):
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).set_ciphers("none")
        super().close()


def dask_setup(_: object) -> None:
    ssl.SSLContext.sslsocket_class = _TidySocket
