"""tci mcp, as the official Python client sees it."""

import asyncio
import base64
import json
import subprocess
import sys

import pytest
from mcp import Client as McpClient
from mcp import StdioServerParameters

from lab import LONG_DRIVE, NOBODY, TOKEN, example, lab, running, tci
from peer import wait_for
from tci_robot.client import Client

DRIVE = {"task": str(LONG_DRIVE)}  # Python's form of it is YAML too.


def agent(url, token=TOKEN):
    return McpClient(StdioServerParameters(command=str(tci()), args=["mcp", "--url", url], env={"TCI_TOKEN": token}))


async def refusal(tools, name, arguments=None):
    answer = await tools.call_tool(name, arguments)
    assert answer.is_error
    return answer.content[0].text


def test_it_lists_its_tools_while_the_daemon_is_down_and_says_so_on_a_call():
    async def talk(url):
        async with agent(url) as tools:
            names = {tool.name for tool in (await tools.list_tools()).tools}
            assert names == {"run_goal", "status", "look", "list_known_goals", "stop"}
            for name in names:
                assert (await refusal(tools, name, {"goal": "x"} if name == "run_goal" else {})).startswith("down: ")

    asyncio.run(talk(NOBODY))


def test_a_call_is_cancelled_in_mid_motion_and_the_pages_example_turns_off_the_light(tmp_path):
    async def cancel(here):
        said = []

        async def progress(_done, _total, message):
            said.append(message)

        async with agent(here.url) as tools:
            call = asyncio.create_task(tools.call_tool("run_goal", {**DRIVE, "id": "a"}, progress_callback=progress))
            await asyncio.to_thread(here.await_motion)
            await asyncio.to_thread(wait_for, lambda: said)
            call.cancel()
            assert (await asyncio.to_thread(Client(here.url, TOKEN).find("a").result, 20)).state == "cancelled"
            assert (await tools.call_tool("status", {"id": "a"})).structured_content["verdict"] == "unknown"

    with lab(tmp_path) as here:
        asyncio.run(cancel(here))
        code = example("clients.md", "## MCP").replace("http://127.0.0.1:8420", here.url)
        said = subprocess.check_output([sys.executable, "-c", code], env=here.env, text=True)
        truth = here.truth()
    assert said.startswith("verified ")
    assert (truth["achieved"], len(truth["contacts"]), truth["halts"]) == (True, 1, 1)


def test_an_agent_looks_is_refused_and_stops_but_cannot_arm(tmp_path):
    async def talk(here):
        async with agent(here.url, "another") as tools:
            assert (await refusal(tools, "run_goal", DRIVE)).startswith("unauthorized: ")
        async with agent(here.url) as tools:
            look = await tools.call_tool("look")
            assert base64.b64decode(look.content[0].data)[:2] == b"\xff\xd8"
            assert look.structured_content["controls"][0]["name"] == "the light switch"
            known = (await tools.call_tool("list_known_goals")).structured_content
            assert known["goals"][0]["say"] == ["Turn off the lights"]
            started = await tools.call_tool("run_goal", {**DRIVE, "background": True})
            assert started.structured_content["state"] == "running"
            assert (await refusal(tools, "run_goal", DRIVE)).startswith("busy: ")
            status = (await tools.call_tool("stop")).structured_content
            assert (status["armed"], status["latched"]) == (False, True)
            assert "arm" in await refusal(tools, "run_goal", {**DRIVE, "arm": True})

    with lab(tmp_path) as here:
        asyncio.run(talk(here))


@pytest.mark.parametrize("leave", [lambda server: server.stdin.close(), lambda server: server.terminate()])
def test_an_agent_that_leaves_halts_the_robot(tmp_path, leave):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "run_goal", "arguments": {**DRIVE, "id": "a"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with lab(tmp_path) as here, running(tci(), "mcp", "--url", here.url, env=here.env, **pipes) as server:
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
            file=server.stdin,
            flush=True,
        )
        server.stdout.readline()
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)
        print(
            json.dumps({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
            file=server.stdin,
            flush=True,
        )
        here.await_drive()
        leave(server)
        assert server.wait(20) == 0
        assert Client(here.url, TOKEN).find("a").result(20).state == "cancelled"
