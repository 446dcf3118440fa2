//! A local stand-in for an HTTP API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

pub struct Request {
    pub method: String,
    pub target: String,
    /// In lower case.
    pub headers: String,
    pub body: Vec<u8>,
}

/// Answers on loopback until the tests end, and returns its address.
pub fn serve(mut answer: impl FnMut(Request) -> (u16, Vec<u8>) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head: Vec<String> =
                (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let [method, target, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { continue };
            let headers = head[1..].join("\n").to_lowercase();
            let length = headers.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap_or(0)];
            reader.read_exact(&mut body).unwrap();
            let (status, reply) =
                answer(Request { method: method.into(), target: target.into(), headers, body });
            let head = format!(
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                reply.len()
            );
            let _ = (&stream).write_all(&[head.as_bytes(), &reply].concat());
        }
    });
    address
}
