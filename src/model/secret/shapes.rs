//! The shapes of providers' tokens.

use Alphabet::{Base64, Capitals, Dashed, Dotted, Hex, Numbered, Path, Plain, Word};
use Length::{AtLeast, Exactly};

/// A token is one of the prefixes, and then its secret part.
pub struct Shape {
    pub kind: &'static str,
    pub prefixes: &'static [&'static str],
    pub alphabet: Alphabet,
    pub length: Length,
    /// Other text can start the same way, so the secret part must also look random.
    pub must_look_random: bool,
}

#[derive(Clone, Copy)]
pub enum Alphabet {
    Hex,
    Capitals,
    Plain,
    Word,
    Dashed,
    /// The same, with a digit first.
    Numbered,
    Dotted,
    Base64,
    Path,
}

impl Alphabet {
    pub fn holds(self, byte: u8) -> bool {
        let signs: &[u8] = match self {
            Hex => return byte.is_ascii_hexdigit(),
            Capitals => return byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Plain => b"",
            Word => b"_",
            Dashed | Numbered => b"_-",
            Dotted => b"_-.",
            Base64 => b"_-+/=",
            Path => b"_-/@",
        };
        byte.is_ascii_alphanumeric() || signs.contains(&byte)
    }
}

#[derive(Clone, Copy)]
pub enum Length {
    Exactly(usize),
    AtLeast(usize),
}

type Prefixes = &'static [&'static str];

const fn certain(
    kind: &'static str,
    prefixes: Prefixes,
    alphabet: Alphabet,
    length: Length,
) -> Shape {
    Shape {
        kind,
        prefixes,
        alphabet,
        length,
        must_look_random: false,
    }
}

const fn if_random(
    kind: &'static str,
    prefixes: Prefixes,
    alphabet: Alphabet,
    length: Length,
) -> Shape {
    Shape {
        kind,
        prefixes,
        alphabet,
        length,
        must_look_random: true,
    }
}

pub const SHAPES: &[Shape] = &[
    certain(
        "an AWS access key",
        &["AKIA", "ASIA"],
        Capitals,
        Exactly(16),
    ),
    certain(
        "an AWS Bedrock key",
        &["ABSK", "bedrock-api-key-"],
        Base64,
        AtLeast(60),
    ),
    certain(
        "a GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        Word,
        AtLeast(30),
    ),
    certain(
        "a GitLab token",
        &[
            "glpat-",
            "glrt-",
            "gldt-",
            "glptt-",
            "glcbt-",
            "glft-",
            "glffct-",
            "glimt-",
            "glagent-",
            "gloas-",
            "glsoat-",
            "GR1348941",
        ],
        Dotted,
        AtLeast(20),
    ),
    certain(
        "a Slack token",
        &[
            "xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-", "xapp-",
        ],
        Numbered,
        AtLeast(19),
    ),
    certain(
        "a Slack webhook",
        &["hooks.slack.com/services/T", "hooks.slack.com/triggers/"],
        Base64,
        AtLeast(30),
    ),
    if_random(
        "a Discord webhook",
        &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"],
        Base64,
        AtLeast(60),
    ),
    certain(
        "a Teams webhook",
        &["webhook.office.com/webhookb2/"],
        Path,
        AtLeast(100),
    ),
    certain(
        "a Stripe key",
        &["sk_live_", "rk_live_", "sk_prod_", "rk_prod_", "whsec_"],
        Plain,
        AtLeast(20),
    ),
    certain(
        "an Anthropic or OpenAI key",
        &["sk-ant-", "sk-proj-", "sk-svcacct-", "sk-admin-", "sk-or-"],
        Dashed,
        AtLeast(30),
    ),
    certain("an API key", &["sk-"], Plain, AtLeast(32)),
    certain("a Google key", &["AIza", "GOCSPX-"], Dashed, AtLeast(28)),
    if_random("a Google token", &["ya29.", "1//0"], Dotted, AtLeast(40)),
    certain("an npm token", &["npm_"], Plain, AtLeast(36)),
    certain("a PyPI token", &["pypi-Ag"], Dashed, AtLeast(48)),
    certain("a RubyGems key", &["rubygems_"], Hex, AtLeast(48)),
    certain("a Clojars token", &["CLOJARS_"], Plain, AtLeast(60)),
    certain(
        "a Docker token",
        &["dckr_pat_", "dckr_oat_"],
        Dashed,
        AtLeast(24),
    ),
    if_random(
        "an Artifactory token",
        &["AKCp", "cmVmdGtu"],
        Plain,
        AtLeast(50),
    ),
    certain("a Hugging Face token", &["hf_"], Plain, Exactly(34)),
    if_random(
        "a Hugging Face token",
        &["hf_", "api_org_"],
        Plain,
        AtLeast(34),
    ),
    if_random("a Groq key", &["gsk_"], Plain, AtLeast(48)),
    if_random("an xAI key", &["xai-"], Plain, AtLeast(60)),
    if_random("a Perplexity key", &["pplx-"], Plain, AtLeast(40)),
    if_random("a Replicate token", &["r8_"], Plain, AtLeast(36)),
    certain(
        "a LangSmith key",
        &["lsv2_pt_", "lsv2_sk_"],
        Word,
        AtLeast(32),
    ),
    if_random("a Pinecone key", &["pcsk_"], Word, AtLeast(50)),
    if_random("a SendGrid key", &["SG."], Dotted, AtLeast(66)),
    certain(
        "a Brevo key",
        &["xkeysib-", "xsmtpsib-"],
        Dashed,
        AtLeast(64),
    ),
    certain(
        "an Azure key",
        &["AccountKey=", "SharedAccessKey="],
        Base64,
        AtLeast(40),
    ),
    if_random("an Alibaba access key", &["LTAI"], Plain, AtLeast(16)),
    certain(
        "a DigitalOcean token",
        &["dop_v1_", "doo_v1_", "dor_v1_"],
        Hex,
        AtLeast(64),
    ),
    certain("a Heroku key", &["HRKU-"], Dashed, AtLeast(36)),
    if_random(
        "a Fly.io token",
        &["fo1_", "fm1a_", "fm1r_", "fm2_"],
        Base64,
        AtLeast(40),
    ),
    if_random("a Netlify token", &["nfp_"], Plain, AtLeast(36)),
    if_random(
        "a Supabase key",
        &["sbp_", "sb_secret_"],
        Dashed,
        AtLeast(30),
    ),
    certain(
        "a PlanetScale token",
        &["pscale_pw_", "pscale_tkn_", "pscale_oauth_"],
        Dotted,
        AtLeast(32),
    ),
    certain("a Databricks token", &["dapi"], Hex, Exactly(32)),
    if_random(
        "a Vault token",
        &["hvs.", "hvb.", "hvr."],
        Dashed,
        AtLeast(24),
    ),
    certain("a Terraform token", &["atlasv1."], Dashed, AtLeast(50)),
    certain("a Pulumi token", &["pul-"], Hex, Exactly(40)),
    if_random(
        "a Doppler token",
        &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."],
        Dotted,
        AtLeast(40),
    ),
    certain("a 1Password token", &["ops_eyJ"], Base64, AtLeast(100)),
    certain("an age key", &["AGE-SECRET-KEY-1"], Capitals, AtLeast(58)),
    if_random("a Tailscale key", &["tskey-"], Dashed, AtLeast(30)),
    if_random("an OpenShift token", &["sha256~"], Dashed, Exactly(43)),
    if_random(
        "a Grafana token",
        &["glsa_", "glc_", "eyJrIjoi"],
        Base64,
        AtLeast(32),
    ),
    certain(
        "a Sentry token",
        &["sntrys_", "sntryu_"],
        Base64,
        AtLeast(60),
    ),
    certain("a New Relic key", &["NRAK-", "NRII-"], Dashed, AtLeast(27)),
    certain("a Dynatrace token", &["dt0c01."], Dotted, AtLeast(80)),
    certain(
        "a SonarQube token",
        &["squ_", "sqp_", "sqa_"],
        Hex,
        Exactly(40),
    ),
    certain(
        "a CircleCI token",
        &["CCIPAT_", "CCIPRJ_"],
        Word,
        AtLeast(40),
    ),
    certain("a Buildkite token", &["bkua_"], Plain, AtLeast(40)),
    if_random(
        "an Atlassian token",
        &["ATATT3", "ATCTT3", "ATBB"],
        Base64,
        AtLeast(28),
    ),
    certain(
        "a Linear key",
        &["lin_api_", "lin_oauth_"],
        Plain,
        AtLeast(40),
    ),
    if_random("a Notion token", &["ntn_"], Plain, AtLeast(40)),
    if_random("a Figma token", &["figd_"], Dashed, AtLeast(36)),
    certain("a Postman key", &["PMAK-"], Dashed, AtLeast(50)),
    certain(
        "a Shopify token",
        &["shpat_", "shpca_", "shppa_", "shpss_"],
        Hex,
        AtLeast(32),
    ),
    if_random("an EasyPost key", &["EZAK", "EZTK"], Plain, Exactly(54)),
    certain(
        "a Square token",
        &["sq0atp-", "sq0csp-"],
        Dashed,
        AtLeast(22),
    ),
    if_random(
        "a Meta token",
        &["EAAB", "EAAC", "EAAG", "EAAM"],
        Plain,
        AtLeast(100),
    ),
    certain("a Mapbox token", &["sk.eyJ"], Dotted, AtLeast(50)),
    certain(
        "a private key in base64",
        &[
            "LS0tLS1CRUdJTiBSU0EgUFJJVkFU",
            "LS0tLS1CRUdJTiBFQyBQUklWQVRF",
            "LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZB",
            "LS0tLS1CRUdJTiBQUklWQVRF",
            "LS0tLS1CRUdJTiBFTkNSWVBURUQgUFJJVkFU",
        ],
        Base64,
        AtLeast(80),
    ),
];
