"""Measures how long the language server takes to report an error after an edit.

`python3 benches/editing.py TRACECHECK FILE.ttl [SAMPLE]` types a stray bracket into the file and takes it out again.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Any

EDITS = 100


def send(stream: IO[bytes], method: str, params: dict[str, Any], **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    length = int(stream.readline().split(b":")[1])
    stream.readline()
    return json.loads(stream.read(length))


def main(program: str, file: str, sample: str = "") -> None:
    path = Path(file).resolve()
    uri, text = path.as_uri(), path.read_text()
    with subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        options = {"trace": sample and str(Path(sample).resolve())}
        send(server.stdin, "initialize", {"capabilities": {}, "initializationOptions": options}, id=1)
        send(server.stdin, "initialized", {})
        send(server.stdin, "textDocument/didOpen", {"textDocument": {"uri": uri, "version": 0, "text": text}})
        delays = []
        for version in range(1, EDITS + 1):
            is_broken = version % 2 == 1
            change = {"text": text + ")" * is_broken}
            started = time.perf_counter()
            document = {"uri": uri, "version": version}
            send(server.stdin, "textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
            while (params := receive(server.stdout).get("params", {})).get("version") != version:
                pass
            delays.append(1000 * (time.perf_counter() - started))
            assert any(one["severity"] == 1 for one in params["diagnostics"]) == is_broken, params
            time.sleep(0.05)
    print(f"{file}: median {statistics.median(delays):.0f} ms, at most {max(delays):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
