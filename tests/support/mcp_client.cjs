// MCP's TypeScript client, connected to the command that the arguments give.
// Each line of input is a tool call as JSON. Each line of output is its result, or its error.

const { createInterface } = require("node:readline");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main(command, ...args) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  await client.listTools(); // from now on, it holds each result to its tool's output schema
  for await (const line of createInterface({ input: process.stdin })) {
    const result = await client.callTool(JSON.parse(line)).catch((error) => ({ error: `${error}` }));
    console.log(JSON.stringify(result));
  }
  await client.close();
}

main(...process.argv.slice(2));
