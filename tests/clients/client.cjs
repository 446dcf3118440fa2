// Makes the calls on stdin with the official TypeScript client, and prints what came back.
const { Client } = require("@modelcontextprotocol/client")
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio")

async function main(mode) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: mode === "legacy" ? mode : { pin: mode } } })
  await client.connect(new StdioClientTransport({ command: "git", args: ["memory", "mcp"], env: process.env }))
  const tools = (await client.listTools()).tools.map((tool) => tool.name)
  const answers = []
  for (const [name, args] of JSON.parse(require("fs").readFileSync(0))) {
    answers.push((await client.callTool({ name, arguments: args })).content[0].text)
  }
  console.log(JSON.stringify({ version: client.getNegotiatedProtocolVersion(), tools, answers }))
  await client.close()
}

main(process.argv[2])
