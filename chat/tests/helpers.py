from config.tests.api import expect


def say(client, path, text=None, **body):
    return client.send_json(f"{path}/chat", 201, **({"text": text} if text else {}), **body)


def heard(client, path, **query):
    return [m["text"] or m["phrase"] for m in client.everything(f"{path}/chat", **query)]


def mark(client, path, **body):
    return expect(200, client.patch(f"{path}/chat/state", json=body))


def choose(client, chat):
    expect(200, client.patch("/me", json={"chat": chat}))


def id_of(path):
    return path.rpartition("/")[2]
