use proptest::prelude::*;
use sha2::{Digest, Sha256};

use super::shapes::{Length, SHAPES};
use super::*;

/// Made up, and joined at run time so that no scanner finds a token in this file.
const NOISE: &str = "q7Rk2Vw9Zt4Lm8Bn3Xc6Hd1Jf5Gs0PyA2eU7iO4aW9zK3vN8bT6rD1hM5jC0xS7gF2";

const HEX: &str = "0123456789abcdef";
const BASE36: &str = "0123456789abcdefghijklmnopqrstuvwxyz";
const BASE62: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The same random-looking string for the same seed.
fn generated(seed: usize, alphabet: &str, length: usize) -> String {
    let bytes = (0..).flat_map(|block| Sha256::digest(format!("{seed} {block}")));
    bytes
        .take(length)
        .map(|byte| char::from(alphabet.as_bytes()[usize::from(byte) % alphabet.len()]))
        .collect()
}

/// Each text has `§` in the place of the secret, and exactly that must go.
#[track_caller]
fn assert_found(secret: &str, texts: &[&str]) {
    let is_wrong = |text: &&&str| redact(&text.replace('§', secret)) != text.replace('§', REDACTED);
    let wrong: Vec<_> = texts
        .iter()
        .filter(is_wrong)
        .map(|text| redact(&text.replace('§', secret)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn assert_harmless(texts: &[&str]) {
    let texts = texts.iter().map(|text| text.replace('§', &NOISE[..24]));
    let refused: Vec<_> = texts.filter(|text| !find(text).is_empty()).collect();
    assert!(refused.is_empty(), "{refused:#?}");
}

#[test]
fn a_secret_is_found_in_configuration_and_code() {
    assert_found(
        &NOISE[..16],
        &[
            "password: §",
            "password  =  §",
            "\"password\": \"§\",",
            "{\"api_key\":\"§\",\"user\":\"app\"}",
            r#"{"env": "{\"token\":\"§\"}"}"#,
            r#""DB_PASS=§\nDEBUG=1""#,
            "export STRIPE_KEY='§'",
            "API_KEY_PROD=§ make deploy",
            "SECRET_KEY_BASE=§",
            "ENV NPM_TOKEN §",
            "${DB_PASSWORD:-§}",
            "connect(user=\"app\", password=\"§\")",
            "connect(password=§)",
            "let api_key: &str = \"§\";",
            "var authToken string = \"§\"",
            "clientSecret := `§`",
            "'password' => '§',",
            "os.environ[\"API_TOKEN\"] = \"§\"",
            "System.setProperty(\"db.password\", \"§\")",
            "source.setPassword(\"§\");",
            "<password>§</password>",
            "<ApiKey>\n  §\n</ApiKey>",
            "<add key=\"Password\" value=\"§\" />",
            "- name: DB_PASSWORD\n  value: §\n",
            "password: >-\r\n  §\r\nuser: app",
            "Server=db;Password=§;Initial Catalog=x",
            "Uid=app;Pwd=§;",
            "https://api.acme.io/v1?access_token=§&page=2",
            "machine acme.io login app password §",
            "//registry.acme.io/:_authToken=§",
            "CREATE USER app IDENTIFIED BY '§';",
            "ALTER ROLE app WITH PASSWORD '§';",
            "requirepass §",
        ],
    );
}

#[test]
fn a_secret_is_found_in_prose() {
    assert_found(
        &NOISE[..16],
        &[
            "**Password:** §",
            "**Password**: `§`",
            "- _API key_: **§**",
            "`token`: `§`",
            "`password: §`",
            "The password is `§`.",
            "The password is §, and it expires.",
            "The password is “§”.",
            "The admin password for the staging database is §.",
            "Password (staging): §",
            "Staging password — §",
            "I set the token to §",
            "Log in with the password § and wait.",
            "The password is:\n\n```text\n§\n```\n",
            "| Password | `§` |",
            "| Host | Password | Note |\n| --- | :-: | --- |\n| db | § | old |\n| web | `§` | |\n",
            "密码 password：§。",
        ],
    );
}

#[test]
fn a_secret_is_found_in_commands_headers_and_urls() {
    assert_found(
        &NOISE[..16],
        &[
            "deploy --password § --force",
            "deploy --token=§",
            "deploy --api-key \"§\"",
            "Run `mysql -u root -p§ ledger`",
            "/usr/bin/mysqldump -h db \\\n  -p'§' ledger",
            "sshpass -p § ssh host",
            "docker login -u ci -p § registry.acme.io",
            "redis-cli -a § ping",
            "curl -u app:§ https://acme.io",
            "curl --user \"app:§\" https://acme.io",
            "curl -H 'X-Api-Key: §'",
            "Authorization: Bearer §",
            "{\"Authorization\": \"Basic §\"}",
            "authorization: token §",
            "postgres://app:§@localhost/test",
            "redis://:§@cache:6379",
            "smtp://me@acme.io:§@mail.acme.io",
            "app:§@tcp(db:3306)/ledger",
        ],
    );
    assert_found("tigerlily", &["postgres://app:§@db.acme.io/ledger"]);
    assert_found(
        &generated(0, HEX, 40),
        &["https://§:x-oauth-basic@github.com/acme/ledger"],
    );
}

#[test]
fn a_value_with_punctuation_goes_whole() {
    for secret in [
        "q7$Rk!2V#w9&Zt*4L",
        "q7R(k2,Vw;9Z?t4.Lm8",
        "$q7Rk2@Vw9:Zt4%",
        "Wintergreen2031!",
    ] {
        assert_found(
            secret,
            &[
                "password: §",
                "password = \"§\";",
                "The password is `§`.",
                "mysql -p'§' db",
            ],
        );
    }
    assert_found(&generated(0, BASE62, 900), &["token=§ and more"]);
}

#[test]
fn what_looks_like_a_hash_counts_only_under_a_telling_name() {
    let hex = generated(1, HEX, 64);
    let uuid = [
        &hex[..8],
        &hex[8..12],
        &hex[12..16],
        &hex[16..20],
        &hex[20..32],
    ]
    .join("-");
    for value in [&hex[..40], &hex, &uuid] {
        assert_found(value, &["api_key: §", "HEROKU_TOKEN=§"]);
        for text in [
            "token: §",
            "secret = §",
            "The commit that rotates the API key is §",
            "Drop the token §",
        ] {
            assert_harmless(&[&text.replace('§', value)]);
        }
    }
}

#[test]
fn nearly_every_generated_value_is_found() {
    for (alphabet, length, least) in [
        (HEX, 32, 995),
        (BASE36, 20, 950),
        (BASE62, 16, 950),
        (BASE62, 32, 995),
    ] {
        let texts = (0..1000).map(|seed| format!("api_key: {}", generated(seed, alphabet, length)));
        let found = texts.filter(|text| !find(text).is_empty()).count();
        assert!(
            found >= least,
            "{found} of 1000 with {length} of {alphabet}"
        );
    }
}

#[test]
fn every_prefix_finds_its_kind() {
    for shape in SHAPES {
        let (Length::Exactly(length) | Length::AtLeast(length)) = shape.length;
        let alphabet: String = BASE62
            .bytes()
            .filter(|&byte| shape.alphabet.holds(byte))
            .map(char::from)
            .collect();
        let secret = format!("7{}", generated(2, &alphabet, length - 1));
        for prefix in shape.prefixes {
            let text = format!("It was {prefix}{secret}.");
            let range = text.len() - 1 - length..text.len() - 1;
            assert_eq!(
                find(&text),
                [Credential {
                    kind: shape.kind,
                    range,
                    allowed: false
                }],
                "{text}"
            );
            assert_harmless(&[
                &format!("{prefix}{}", "x".repeat(length)),
                &format!("{prefix}{}", &secret[..8]),
            ]);
        }
    }
    assert_found(&NOISE[..24], &[&format!("eyJ{0}.eyJ{0}.§", &NOISE[24..48])]);
    assert_found(
        &format!("AA{}", &NOISE[..33]),
        &["https://api.telegram.org/bot110201543:§/getMe"],
    );
    assert_found(
        &NOISE[..36],
        &[r"first\nghp_§", "https://ghp_§@github.com", "_ghp_§"],
    );
}

#[test]
fn every_credential_in_a_line_is_redacted_once() {
    let line = format!("token: ghp_{0} and sk_live_{0}, ghp_{0}.", &NOISE[..36]);
    assert_eq!(
        redact(&line),
        "token: [redacted] and sk_live_[redacted], ghp_[redacted]."
    );
    assert_eq!(find(&line)[0].kind, "a GitHub token");
    assert_eq!(scan(&line).len(), 1);
    assert!(scan(&format!("{line} {MARKDOWN_MARKER}")).is_empty());
}

#[test]
fn sentences_names_and_code_pass() {
    assert_harmless(&[
        "The password is PBKDF2-SHA256 hashed",
        "password: PBKDF2WithHmacSHA256",
        "the token is RS256/ES256/PS256",
        "token: ECDHE-RSA-AES128-GCM-SHA256",
        "secret: XChaCha20-Poly1305",
        "The secret is k8s-prod-db-v2",
        "secret: default-token-x7k2m",
        "secret: arn/prod/db1/v2",
        "secret: projects/481516234200/secrets/ledger/versions/3",
        "private_key: ~/.ssh/id_ed25519",
        "private_key: AuthKey_7K2M9X4QZP.p8",
        "token: /run/secrets/§",
        "token: https://acme.io/t/§",
        "token: OAuth2AccessTokenProvider",
        "api_key = load_api_key_from_v2_config",
        "token = b64encode(sha256(k1+k2))",
        "password = cfg.db[0].pw2",
        "Token::parse_v2_jwt",
        "NO_KEY32 = int32(-0x80000000)",
        "The token is 2031-01-05T10:00:00Z",
        "Das Token Wiederherstellungsschlüssel ist weg",
        "password_hash: §",
        "token_id: §",
        "cache_key: § and CACHE_KEY=§ and key: §",
        "next_page_token=§",
        "NEXT_PUBLIC_API_KEY=§",
        "api_key: pk_live_§",
        "password: $2b$12$§",
        "PublicKeyToken=b77a5c561934e089",
        "mkdir -p§ and mysql -p §",
        "docker login\ndocker run -p §",
        "the task-queue-for-long-running-background-jobs-v2 is slow",
        "sk-admin-dashboard-for-the-whole-support-team",
        "hf_requiredCharacteristicTypesForDisplayMetadata",
    ]);
}

#[test]
fn placeholders_and_local_logins_pass() {
    assert_harmless(&[
        "AKIAIOSFODNN7EXAMPLE and ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "token: ${{ secrets.NPM_TOKEN_V2 }}",
        "password=$S3_DB2_PASS and password=%DB2_PW_V3% and password: <k8s-db2-pw>",
        "api_key: 1234567890abcdef",
        "password: P@ssw0rd2031! or password: Test1234!",
        "postgres://user:password@db.acme.io and redis://:${REDIS_PASSWORD}@cache",
        "postgres://app:testpass@localhost/test",
        "postgres://app:ledger_dev_2031@127.0.0.1:5432/test",
        "mysql://app:tigerlily@db:3306 and mysql://app:tigerlily@[::1]:3306",
        "amqp://guest:guest@rabbitmq",
        "Authorization: Basic YWRtaW46YWRtaW4= or Authorization: Basic dXNlcjpwYXNz",
        "password: cGFzc3dvcmQ=",
        "https://jane:p%40ssword@acme.io",
        "http://minioadmin:minioadmin@minio.acme.io:9000",
        "MINIO_ROOT_PASSWORD=minioadmin",
        "https://oauth2:access_token@gitlab.acme.io",
        "https://acme.io:8443?contact=help@acme.io",
        "curl -u elastic:changeme localhost:9200",
    ]);
}

#[test]
fn what_we_write_ourselves_passes() {
    let commit = generated(3, HEX, 40);
    assert_harmless(&[
        "anchors:\n  - at: src/token.rs#token\n    hash: s1.60jpa592518qhfx8.116.hbdekqsw96prkvndhphv5w695h05bgdx\n",
        &format!(
            "title: Rotate the password\ncommits: [{commit}]\nfiles:\n  - src/api_key\n  - src/b64/x509.rs"
        ),
        &format!(
            "Drop the API key: {commit}, and reset the password - {}",
            &commit[..12]
        ),
        &format!("branch: fix-token\nhead: {commit}"),
        &format!(
            "- {0} Reset the password\n- {0} Fix the API key {0}",
            &commit[..12]
        ),
        "Token:\n<!-- generated 7k2m9x4q b3v8n5c1 -->\n<!-- /generated -->",
        ".memory/lesson/rotate-the-token-7k2m9x4q.md",
        "Password: [Rotate it](../lesson/rotate-7k2m9x4q.md), token: [[7k2m9x4q]], password: 7k2m9x4q",
        "secret:\nid: 7k2m9x4q",
    ]);
}

fn key_body() -> Vec<String> {
    let alphabet = format!("{BASE62}+/");
    let mut lines: Vec<String> = (0..4).map(|seed| generated(seed, &alphabet, 64)).collect();
    lines.push(generated(4, BASE62, 10) + "==");
    lines
}

fn key(label: &str, headers: &[&str]) -> Vec<String> {
    let mut lines = vec![format!("-----BEGIN {}-----", label.replace('§', "PRIVATE"))];
    lines.extend(headers.iter().map(|&header| header.to_owned()));
    lines.extend(key_body());
    lines.push(lines[0].replace("BEGIN", "END"));
    lines
}

fn keys() -> Vec<Vec<String>> {
    let mut pgp = key("PGP § KEY BLOCK", &["Version: GnuPG v2", ""]);
    pgp.insert(pgp.len() - 1, "=8xQN".into());
    let putty = [
        "PuTTY-User-Key-File-3: ssh-ed25519",
        "Encryption: none",
        "Comment: me",
        "Public-Lines: 2",
    ];
    let mut putty = putty.map(String::from).to_vec();
    putty.extend([NOISE.into(), "k2Vw".into(), "Private-Lines: 5".into()]);
    putty.extend(key_body());
    putty.push(format!("Private-MAC: {}", generated(5, HEX, 64)));
    let encrypted = key(
        "RSA § KEY",
        &[
            "Proc-Type: 4,ENCRYPTED",
            "DEK-Info: AES-128-CBC,7F3A9C1E5B2D8046",
            "",
        ],
    );
    vec![
        key("§ KEY", &[]),
        key("OPENSSH § KEY", &[]),
        encrypted,
        pgp,
        putty,
    ]
}

#[test]
fn a_private_key_goes_whole_however_it_is_wrapped() {
    let wrappings = [
        "§\n",
        "§\r\n",
        "§\n\n",
        "    §\n",
        "> > §\n",
        "+§\n",
        "-§\n",
        "// §\n",
        "  \"§\\n\" +\n",
        "pem.append(\"§\\n\");\n",
        "§\\n",
        "§\\r\\n",
        "§\\\\n",
        "§ ",
        "§<br>",
    ];
    for (lines, wrapping) in keys()
        .iter()
        .flat_map(|key| wrappings.map(|wrapping| (key, wrapping)))
    {
        let wrapped: Vec<String> = lines
            .iter()
            .map(|line| wrapping.replace('§', line))
            .collect();
        // The whole key, and the key cut short after its second line of base64.
        let second = lines
            .iter()
            .position(|line| *line == key_body()[1])
            .unwrap();
        for length in [lines.len(), second + 1] {
            let text = format!(
                "Before\n{}\nSome words after it.\n",
                wrapped[..length].concat()
            );
            let redacted = redact(&text);
            for line in key_body() {
                assert!(
                    !redacted.contains(&line[1..9]) && !redacted.contains(&line[line.len() - 8..]),
                    "{redacted}"
                );
            }
            assert!(
                redacted.starts_with("Before\n") && redacted.ends_with("\nSome words after it.\n"),
                "{redacted}"
            );
            assert_eq!(redacted.lines().count(), text.lines().count());
            assert_eq!(
                scan(&text)
                    .iter()
                    .map(|problem| problem.line)
                    .collect::<Vec<_>>(),
                [2],
                "{text}"
            );
        }
    }
}

#[test]
fn the_marker_on_the_begin_line_allows_that_key_only() {
    let lines = key("EC § KEY", &[]);
    let marked = format!(
        "{} {MARKDOWN_MARKER}\n{}\n",
        lines[0],
        lines[1..].join("\n")
    );
    let found = find(&marked);
    assert_eq!(found.len(), lines.len());
    assert!(found.iter().all(|credential| credential.allowed));
    assert_eq!(redact(&marked.replace('\n', " ")).trim_end(), REDACTED);

    let problems = scan(&format!("{marked}password: {NOISE}\n{}", lines.join("\n")));
    assert_eq!(
        problems
            .iter()
            .map(|problem| problem.line)
            .collect::<Vec<_>>(),
        [8, 9]
    );
}

#[test]
fn a_diff_of_a_key_keeps_its_signs() {
    let lines = key("§ KEY", &[]);
    let diff = format!(
        " {}\n-{}\n+{}\n@@ -9,2 +9,2 @@\n {}\n {}\n",
        lines[0], lines[1], lines[2], lines[3], lines[6]
    );
    let redacted = redact(&diff);
    assert!(
        redacted.starts_with(" [redacted]\n-[redacted]\n+[redacted]\n@@"),
        "{redacted}"
    );
    assert!(
        redacted.ends_with("@@\n [redacted]\n [redacted]\n"),
        "{redacted}"
    );
}

#[test]
fn public_keys_and_mentions_of_private_ones_pass() {
    let private = key("RSA § KEY", &[]);
    let (begin, end) = (&private[0], &private[6]);
    assert_harmless(&[
        &key("PUBLIC KEY", &[]).join("\n"),
        &key("PGP PUBLIC KEY BLOCK", &[""]).join("\n"),
        &format!(
            "It starts with {begin}\n{}",
            key("CERTIFICATE", &[]).join("\n")
        ),
        &format!("Files that begin with `{begin}` and end with `{end}` are refused."),
        &format!("{begin}\nMIIEpAIBAAKCAQEA...\n{end}"),
        &format!("\"{begin}\\n<your key>\\n{end}\\n\""),
        &format!("Deploy key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{NOISE} me@acme.io"),
    ]);
}

/// If one of these took quadratic time, the test would run for hours.
#[test]
fn a_long_line_of_candidates_is_searched_to_its_end() {
    let begin = &key("§ KEY", &[])[0];
    for piece in [
        "token=",
        "sk-",
        "eyJa.",
        "a://b:",
        "mysql -p",
        "a|",
        begin,
        "pwd=q7Rk2Vw9Zt4L ",
    ] {
        let line = format!(
            "{} ghp_{}",
            piece.repeat(256 * 1024 / piece.len()),
            &NOISE[..36]
        );
        assert_eq!(
            find(&line).last().map(|credential| credential.range.end),
            Some(line.len()),
            "{piece}"
        );
    }
}

fn fragments() -> impl Strategy<Value = String> {
    let fixed = "password|token|API_KEY|Bearer|ghp_|sk-|AKIA|eyJ|.eyJ|mysql -p|curl -u a:|a://b:|@c.io|@tcp(| is | for |value|\
                 Private-MAC:|PuTTY-User-Key-File-|Comment:|---|\\n|\n|\r\n| |é|“|[redacted]";
    let mut pieces: Vec<String> = fixed.split('|').map(String::from).collect();
    pieces.extend("|=:\"'`*<>;&+\\/.".chars().map(String::from));
    pieces.extend([&NOISE[..9], &NOISE[..16], NOISE, MARKDOWN_MARKER].map(String::from));
    pieces.extend(key("§ KEY", &[]));
    prop::collection::vec(prop::sample::select(pieces), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn places_are_ordered_and_redaction_is_final(text in fragments()) {
        let mut end = 0;
        for Credential { range, .. } in find(&text) {
            prop_assert!(end <= range.start && range.start < range.end);
            end = range.end;
            prop_assert!(!text[range].contains('\n'));
        }
        let redacted = redact(&text);
        prop_assert_eq!(redacted.matches('\n').count(), text.matches('\n').count());
        prop_assert_eq!(redacted.matches("\r\n").count(), text.matches("\r\n").count());
        prop_assert!(scan(&redacted).is_empty());
        prop_assert_eq!(redact(&redacted), redacted);
    }
}
