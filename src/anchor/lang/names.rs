//! Which nodes of each grammar define something, and under what name.

use tree_sitter::Node;

use super::{Language, text};

pub enum Role {
    Function,
    Prototype,
    /// A type, a module or a value.
    Other,
    /// It lends its name to what is inside, like Rust's `impl`.
    Scope,
}

/// A node that may define something. Each language has a method that gives its name and role, if it does.
pub struct Candidate<'a> {
    pub node: Node<'a>,
    pub source: &'a str,
    pub in_function: bool,
}

impl<'a> Candidate<'a> {
    pub fn name_in(&self, language: Language) -> Option<(String, Role)> {
        match language {
            Language::Rust => self.rust(),
            Language::Python => self.python(),
            Language::JavaScript | Language::TypeScript | Language::Tsx => self.javascript(),
            Language::Go => self.go(),
            Language::Java => self.java(),
            Language::C | Language::Cpp => self.c(),
        }
    }

    fn rust(&self) -> Option<(String, Role)> {
        match self.node.kind() {
            "function_item" | "function_signature_item" => self.named("name", Role::Function),
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item"
            | "associated_type" | "const_item" | "static_item" | "macro_definition"
            | "mod_item" => self.named("name", Role::Other),
            "impl_item" => {
                let parts = [self.field("type"), self.field("trait")]
                    .into_iter()
                    .flatten();
                let names: Vec<String> = parts.map(|node| type_name(node, self.source)).collect();
                Some((names.join("."), Role::Scope))
            }
            _ => None,
        }
    }

    fn python(&self) -> Option<(String, Role)> {
        match self.node.kind() {
            "function_definition" => self.named("name", Role::Function),
            "class_definition" => self.named("name", Role::Other),
            "assignment" if !self.in_function && self.is_identifier("left") => {
                self.named("left", Role::Other)
            }
            _ => None,
        }
    }

    fn javascript(&self) -> Option<(String, Role)> {
        match self.node.kind() {
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "method_definition"
            | "method_signature"
            | "abstract_method_signature" => self.named("name", Role::Function),
            "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "type_alias_declaration"
            | "enum_declaration"
            | "internal_module"
            | "module"
            | "public_field_definition" => self.named("name", Role::Other),
            "field_definition" => self.named("property", Role::Other),
            "variable_declarator"
                if self.is_identifier("name")
                    && (!self.in_function || self.holds_function("value")) =>
            {
                self.named("name", Role::Other)
            }
            "pair" if self.holds_function("value") => self.named("key", Role::Function),
            "assignment_expression" if self.holds_function("right") => {
                self.named("left", Role::Function)
            }
            "export_statement" if self.field("value").is_some() => {
                Some(("default".to_owned(), Role::Other))
            }
            _ => None,
        }
    }

    fn go(&self) -> Option<(String, Role)> {
        match self.node.kind() {
            "function_declaration" | "method_elem" => self.named("name", Role::Function),
            "method_declaration" => {
                let receiver = self
                    .field("receiver")?
                    .named_child(0)?
                    .child_by_field_name("type")?;
                let (name, role) = self.named("name", Role::Function)?;
                Some((format!("{}.{name}", type_name(receiver, self.source)), role))
            }
            "type_spec" | "type_alias" | "const_spec" | "var_spec" if !self.in_function => {
                self.named("name", Role::Other)
            }
            _ => None,
        }
    }

    fn java(&self) -> Option<(String, Role)> {
        match self.node.kind() {
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration" => self.named("name", Role::Function),
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration"
            | "enum_constant" => self.named("name", Role::Other),
            "field_declaration" | "constant_declaration" => Some((
                plain(
                    self.field("declarator")?.child_by_field_name("name")?,
                    self.source,
                ),
                Role::Other,
            )),
            _ => None,
        }
    }

    fn c(&self) -> Option<(String, Role)> {
        match self.node.kind() {
            "function_definition" => Some((declared(self.node, self.source)?.0, Role::Function)),
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier"
                if self.field("body").is_some() =>
            {
                // `typedef struct point {…} point;` is one definition.
                let parent = self
                    .node
                    .parent()
                    .filter(|parent| parent.kind() == "type_definition");
                let typedef = parent.and_then(|parent| declared(parent, self.source));
                self.named("name", Role::Other)
                    .filter(|own| typedef.is_none_or(|typedef| typedef.0 != own.0))
            }
            "namespace_definition" => self.named("name", Role::Scope),
            "preproc_def" | "preproc_function_def" | "alias_declaration" | "concept_definition" => {
                self.named("name", Role::Other)
            }
            "type_definition" | "declaration" | "field_declaration" if !self.in_function => {
                let (name, is_function) = declared(self.node, self.source)?;
                Some((
                    name,
                    if is_function {
                        Role::Prototype
                    } else {
                        Role::Other
                    },
                ))
            }
            _ => None,
        }
    }

    fn field(&self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    fn named(&self, field: &str, role: Role) -> Option<(String, Role)> {
        Some((plain(self.field(field)?, self.source), role))
    }

    fn holds_function(&self, field: &str) -> bool {
        self.field(field).is_some_and(is_function_value)
    }

    fn is_identifier(&self, field: &str) -> bool {
        self.field(field)
            .is_some_and(|node| node.kind() == "identifier")
    }
}

pub fn is_function_value(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}

/// The name at the heart of a C declarator, and whether it is a function's.
fn declared(node: Node<'_>, source: &str) -> Option<(String, bool)> {
    let mut node = node.child_by_field_name("declarator")?;
    let mut is_function = false;
    while node.kind().ends_with("declarator") {
        is_function |= node.kind() == "function_declarator";
        node = node
            .child_by_field_name("declarator")
            .or_else(|| node.named_child(0))?;
    }
    Some((plain(node, source), is_function))
}

/// `Store` for `&mut db::Store<T>`.
fn type_name(node: Node<'_>, source: &str) -> String {
    let head = text(node, source)
        .split(['<', '['])
        .find(|part| part.contains(char::is_alphanumeric))
        .unwrap_or_default();
    let head = head.split(';').next().unwrap_or_default();
    head.split(|c: char| !c.is_alphanumeric() && c != '_')
        .rfind(|word| !word.is_empty())
        .unwrap_or("_")
        .to_owned()
}

/// A name without quotes, spaces and template arguments, with dots between its parts.
fn plain(node: Node<'_>, source: &str) -> String {
    let (name, operator) = text(node, source)
        .split_once("operator")
        .filter(|_| node.kind().contains("operator") || node.kind() == "qualified_identifier")
        .map_or((text(node, source), None), |(name, operator)| {
            (name, Some(operator))
        });
    let mut depth = 0usize;
    let mut outside_brackets = |c: &char| {
        depth += usize::from(*c == '<');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(*c == '>'));
        is_outside
    };
    let name = name.chars().filter(&mut outside_brackets).chain(
        operator
            .iter()
            .flat_map(|rest| "operator".chars().chain(rest.chars())),
    );
    name.filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\''))
        .collect::<String>()
        .replace("::", ".")
}
