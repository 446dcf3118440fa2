//! A local stand-in for an HTTP API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

pub struct Request {
    pub method: String,
    pub target: String,
    /// In lower case.
    pub headers: String,
    pub body: Vec<u8>,
}

/// Answers on loopback until the tests end, and returns its address.
pub fn serve(mut answer: impl FnMut(Request) -> (u16, Vec<u8>) + Send + 'static) -> String {
    serve_bytes(move |request| {
        let (status, body) = answer(request);
        reply(status, &[], &body)
    })
}

/// A whole reply, with these header lines.
pub fn reply(status: u16, headers: &[&str], body: &[u8]) -> Vec<u8> {
    let headers: String = headers
        .iter()
        .map(|header| format!("{header}\r\n"))
        .collect();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

/// As `serve`, for replies that are sent as they are, however broken.
pub fn serve_bytes(mut answer: impl FnMut(Request) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head: Vec<String> = (&mut reader)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let [method, target, _] = head[0].split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let headers = head[1..].join("\n").to_lowercase();
            let length = headers
                .lines()
                .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap_or(0)];
            reader.read_exact(&mut body).unwrap();
            let reply = answer(Request {
                method: method.into(),
                target: target.into(),
                headers,
                body,
            });
            let _ = (&stream).write_all(&reply);
        }
    });
    address
}

/// A SOCKS5 proxy that connects nowhere: it reports the host that it is asked for, and refuses.
/// Returns its host and port.
pub fn refusing_socks_proxy() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (sender, asked) = channel();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let read = |length: u8| {
                let mut bytes = vec![0; length.into()];
                (&stream).read_exact(&mut bytes).unwrap();
                bytes
            };
            let methods = read(2)[1];
            read(methods);
            (&stream).write_all(&[5, 0]).unwrap();
            let host = match read(4)[3] {
                1 => read(4)
                    .iter()
                    .map(u8::to_string)
                    .collect::<Vec<_>>()
                    .join("."),
                3 => String::from_utf8(read(read(1)[0])).unwrap(),
                kind => panic!("an address of kind {kind}"),
            };
            read(2);
            sender.send(host).unwrap();
            (&stream)
                .write_all(&[5, 2, 0, 1, 0, 0, 0, 0, 0, 0])
                .unwrap();
        }
    });
    (address, asked)
}
