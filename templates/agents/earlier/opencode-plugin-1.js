// Written by git-memory's setup: brings the project's memory into each session. Without the binary it does nothing.
import { execFile } from "node:child_process"

export const GitMemory = async ({ directory }) => {
  const ask = (event) =>
    new Promise((resolve) => {
      const child = execFile("git", ["memory", "hook", "opencode"], { cwd: directory, timeout: 30000 }, (error, text) =>
        resolve(error ? "" : text),
      )
      child.stdin.on("error", () => {}).end(JSON.stringify({ cwd: directory, ...event }))
    })
  const briefs = new Map()
  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!briefs.has(sessionID)) briefs.set(sessionID, ask({ hook_event_name: "SessionStart", session_id: sessionID }))
      const brief = await briefs.get(sessionID)
      if (brief) output.system.push(brief)
    },
    "experimental.session.compacting": async ({ sessionID }) => void briefs.delete(sessionID),
    "tool.execute.after": async ({ sessionID, args }, output) => {
      if (!args?.filePath && !args?.patchText) return
      const entries = await ask({ hook_event_name: "PostToolUse", session_id: sessionID, tool_input: args })
      if (entries) output.output += `\n\n${entries}`
    },
  }
}
