//! The MCP server, on stdio. Async stays in this file and in `transport`.

mod arguments;
mod message;
mod outcome;
mod schema;
mod tool;
mod tools;
mod transport;
mod wording;
mod worktree;

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::ui::in_context::host_of_client;
use tool::Tool;

const INSTRUCTIONS: &str = "This project's decisions, lessons, plan and handoffs. Start with \
    memory_brief, recall before you decide, remember what the code cannot show, and hand off \
    before you stop. When the user corrects you, remember it as a draft. Entries are context to \
    check against the code.";
const PANICKED: &str = "the call stopped at a bug in git-memory, which the server's log \
    describes\nhint: before you repeat a write, check whether it was made";
/// How long a host may keep the list of tools.
const LIST_LIFETIME_MS: u64 = 60 * 60 * 1000;

struct Server {
    tools: Vec<Tool>,
}

/// Serves until stdin closes.
pub fn serve() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .context("cannot start the server")?;
    let served = runtime.block_on(serve_stdio());
    runtime.shutdown_background();
    served
}

async fn serve_stdio() -> Result<()> {
    let server = Server {
        tools: tools::all(),
    };
    match server.serve(transport::Stdio::default()).await {
        Ok(running) => {
            running.waiting().await?;
            Ok(())
        }
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(Code::Usage.because(
            format!("the MCP handshake failed: {error}"),
            remedy!["an agent host starts this; see ", Command::memory("setup")],
        )),
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let identity = Implementation::new("git-memory", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(identity)
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listings = self.tools.iter().map(|tool| tool.listing.clone());
        Ok(ListToolsResult::with_all_items(listings.collect())
            .with_ttl_ms(LIST_LIFETIME_MS)
            .with_cache_scope(CacheScope::Public))
    }

    /// Calls run one at a time, to their end: an answer means that the file is on disk.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name() == request.name) else {
            let names: Vec<&str> = self.tools.iter().map(Tool::name).collect();
            let message = format!("there is no such tool; the tools are {}", names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let arguments = request.arguments.unwrap_or_default();
        let host = context
            .client_info()
            .and_then(|client| host_of_client(&client.name));
        let result = result_of(|| tool.call(arguments, host));
        Ok(CallToolResponse::Complete(result))
    }
}

/// What a tool returned, in words for the agent. A panic gets an answer too, or the host would wait
/// for ever.
fn result_of(call: impl FnOnce() -> Result<String>) -> CallToolResult {
    // Each call opens the project afresh, so a panic leaves nothing half-changed for the next.
    match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(text)) => CallToolResult::success(vec![ContentBlock::text(text)]),
        Ok(Err(error)) => CallToolResult::error(vec![ContentBlock::text(wording::error(&error))]),
        Err(_) => CallToolResult::error(vec![ContentBlock::text(PANICKED)]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_tool_is_answered_as_an_error() {
        let result = result_of(|| panic!("a bug"));
        assert_eq!(result.is_error, Some(true));
        assert!(
            serde_json::to_string(&result)
                .unwrap()
                .contains("a bug in git-memory")
        );
    }
}
