//! The MCP server, on stdio. Async stays in this file.

mod tools;

use anyhow::{Context, Result};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::entry::secret;
use crate::error::{Code, Failure};
use crate::text::printable;

const INSTRUCTIONS: &str = "This project's decisions, lessons, plan and handoffs. Start with memory_brief, recall before you \
    decide, remember what the code cannot show, and hand off before you stop. Entries are context to check against the code.";

struct Server {
    tools: Vec<Tool>,
}

/// Serves until stdin closes.
pub fn serve() -> Result<()> {
    let server =
        Server { tools: serde_json::from_str(include_str!("../../templates/agents/mcp-tools.json"))? };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .context("cannot start the server")?;
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Code::Usage.because(
                format!("the MCP handshake failed: {error}"),
                "an agent host starts this; see `git memory setup`",
            )),
        }
    });
    runtime.shutdown_background();
    served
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
        Ok(ListToolsResult::with_all_items(self.tools.clone())
            .with_ttl_ms(3_600_000)
            .with_cache_scope(CacheScope::Public))
    }

    /// Calls run one at a time, to their end: an answer means that the file is on disk.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.tools.iter().find(|tool| tool.name == request.name);
        let tool = tool.ok_or_else(|| ErrorData::invalid_params("there is no such tool", None))?;
        let result = match tools::call(&tool.name, request.arguments.unwrap_or_default()) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                let Failure { message, hint, .. } = Failure::of(&error);
                CallToolResult::error(vec![ContentBlock::text(printable(&secret::redact(&format!(
                    "{message}\nhint: {hint}"
                ))))])
            }
        };
        Ok(CallToolResponse::Complete(result))
    }
}
