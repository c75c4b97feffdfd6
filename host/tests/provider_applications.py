"""Unmodified curl, Python and nginx, from conda-forge, as TLS peers on loopback."""

import grp
import pwd
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from host.provider.peers import LOOPBACK, PATIENCE

GROUP = "X25519MLKEM768"
PAGE = "served"
WORKER = pwd.getpwnam("nobody")  # if nginx starts as root

_PYTHON_CLIENT = """
import hashlib  # as in most programs. It swallows the error of a configuration that failed.
import http.client, socket, ssl, sys
host, port, trusted = sys.argv[1:]
connection = http.client.HTTPConnection("localhost")
plain = socket.create_connection((host, int(port)))
connection.sock = ssl.create_default_context(cafile=trusted).wrap_socket(plain, server_hostname="localhost")
connection.request("GET", "/")
print(connection.getresponse().read().decode(), end="")
"""

_NGINX_CONFIGURATION = """
daemon off;
pid nginx.pid;
error_log stderr info;
user {user} {group};
{extra}
events {{}}
http {{
    access_log off;
    {temporary_folders}
    server {{
        listen {host}:{port} ssl;
        ssl_certificate "{certificate.path}";
        ssl_certificate_key "{certificate.key}";
        ssl_ecdh_curve {curve};
        return 200 {page};
    }}
}}
"""


@dataclass(frozen=True)
class Nginx:
    process: subprocess.Popen
    port: int
    error_log: Path

    @property
    def errors(self):
        return self.error_log.read_text()


@dataclass(frozen=True)
class Applications:
    prefix: Path

    def fetch(self, client, peer, port, trusted):
        """One request by "curl" or "python", under the peer's configuration."""
        route = ["--noproxy", "*", "--resolve", f"localhost:{port}:{LOOPBACK}", f"https://localhost:{port}/"]
        arguments = {
            "curl": ["--disable", "--silent", "--show-error", "--cacert", trusted.path, *route],
            "python": ["-I", "-c", _PYTHON_CLIENT, LOOPBACK, str(port), trusted.path],
        }[client]
        command = [self.prefix / "bin" / client, *arguments]
        return subprocess.run(command, env=peer.environment, capture_output=True, text=True, timeout=PATIENCE)

    @contextmanager
    def nginx(self, environment, certificate, folder, extra=""):
        """It inherits a socket that already listens, so no port is raced for and a client need not wait."""
        folder.mkdir(exist_ok=True)
        error_log = folder / "error.log"
        with socket.create_server((LOOPBACK, 0)) as listener, error_log.open("w") as errors:
            port = listener.getsockname()[1]
            (folder / "nginx.conf").write_text(_nginx_configuration(port, certificate, extra))
            process = subprocess.Popen(
                [self.prefix / "sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
                env=environment | {"NGINX": f"{listener.fileno()};"},
                pass_fds=[listener.fileno()],
                stderr=errors,
            )
        try:
            yield Nginx(process, port, error_log)
        finally:
            process.terminate()
            process.wait(PATIENCE)


def _nginx_configuration(port, certificate, extra):
    kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    return _NGINX_CONFIGURATION.format(
        user=WORKER.pw_name,
        group=grp.getgrgid(WORKER.pw_gid).gr_name,
        extra=extra,
        temporary_folders=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
        host=LOOPBACK,
        port=port,
        certificate=certificate,
        curve=GROUP,
        page=PAGE,
    )
