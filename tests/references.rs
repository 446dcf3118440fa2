//! What instruction files cite, and what no longer exists.
