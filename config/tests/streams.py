"""A Server-Sent Events client on a bare socket, so that tests can hold many, or stop reading."""

import http.client
import json
import socket
from urllib.parse import urlsplit


class Stream:
    def __init__(self, client, path, *, buffer=None, **headers):
        url = urlsplit(client.root)
        self.socket = socket.socket()
        if buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer)
        self.socket.settimeout(40)
        self.socket.connect((url.hostname, url.port))
        connection = http.client.HTTPConnection(url.netloc)
        connection.sock = self.socket
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if client.token:
            headers["Authorization"] = f"Bearer {client.token}"
        connection.request("GET", f"/api/v1{path}", headers=headers)
        self.response = connection.getresponse()

    def __iter__(self):
        return self

    def __next__(self):
        last_id = None
        while line := self.response.readline().decode():
            field, _, value = line.partition(": ")
            if field == "id":
                last_id = int(value)
            elif field == "data":
                data = json.loads(value)
                assert last_id == data.get("seq")
                return data
        raise StopIteration

    def take(self, how_many):
        return [next(self) for _ in range(how_many)]

    def close(self):
        self.response.close()
        self.socket.close()
