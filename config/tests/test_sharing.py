import asyncio

from config.server.sharing import UserTurns


def test_one_users_requests_wait_for_each_other_and_nobody_elses_do(ana, ben, anyone):
    turns, running = UserTurns(), []

    async def request(name, client):
        headers = [(key.lower(), value) for key, value in client.headers.raw]
        async with turns.of({"headers": headers}):
            running.append(name)
            await asyncio.Event().wait()

    async def send_all():
        clients = [("ana", ana), ("ana", ana), ("ben", ben), ("anyone", anyone), ("anyone", anyone)]
        tasks = [asyncio.create_task(request(*client)) for client in clients]
        await asyncio.sleep(0)
        assert running == ["ana", "ben", "anyone", "anyone"]
        tasks[0].cancel()
        for _ in range(3):
            await asyncio.sleep(0)
        assert running[4:] == ["ana"]

    asyncio.run(send_all())
