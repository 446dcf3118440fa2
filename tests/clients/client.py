"""Makes the calls on stdin with the official Python client, and prints what came back."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main() -> None:
    server = StdioServerParameters(command="git", args=["memory", "mcp"], env=dict(os.environ))
    async with Client(server, mode=sys.argv[1]) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        answers = []
        for name, args, _ in json.load(sys.stdin):
            block = (await client.call_tool(name, args)).content[0]
            assert block.type == "text"
            answers.append(block.text)
        print(json.dumps({"version": client.protocol_version, "tools": tools, "answers": answers}))


asyncio.run(main())
