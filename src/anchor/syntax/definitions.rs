//! Which nodes of each grammar define something, and under what name.

use tree_sitter::Node;

use super::Language;

/// Each definition's tokens are hashed once for itself and once for each parent, so nesting is bounded.
const MAX_NESTING: usize = 16;

pub struct Definition<'a> {
    pub name: String,
    /// With the attributes or decorators before it.
    pub nodes: Vec<Node<'a>>,
    pub first_line: usize,
    pub last_line: usize,
    pub is_prototype: bool,
}

enum Role {
    Function,
    Prototype,
    /// A type, a module or a value.
    Other,
    /// It lends its name to what is inside, like Rust's `impl`.
    Scope,
}

#[derive(Clone, Default)]
struct Scope {
    name: String,
    depth: usize,
    in_function: bool,
}

/// The definitions in order, and the lines with syntax errors.
pub fn find<'a>(
    language: Language,
    root: Node<'a>,
    source: &str,
) -> (Vec<Definition<'a>>, Vec<(usize, usize)>) {
    let (mut found, mut broken) = (Vec::new(), Vec::new());
    let mut scopes = vec![Scope::default()];
    let mut pending = vec![(root, 0)];
    while let Some((node, mut scope)) = pending.pop() {
        if node.is_error()
            || node.has_error() && !node.named_children(&mut node.walk()).any(|child| child.has_error())
        {
            broken.push((node.start_position().row + 1, node.end_position().row + 1));
        }
        let outer = scopes[scope].clone();
        let named = name_of(language, node, source, outer.in_function)
            .filter(|named| !named.0.is_empty() && outer.depth < MAX_NESTING);
        if let Some((own, role)) = named {
            let name = if outer.name.is_empty() { own } else { format!("{}.{own}", outer.name) };
            if !matches!(role, Role::Scope) {
                found.push(Definition::new(name.clone(), node, source, matches!(role, Role::Prototype)));
            }
            scope = scopes.len();
            scopes.push(Scope { name, depth: outer.depth + 1, in_function: matches!(role, Role::Function) });
        } else if !outer.in_function && is_function_value(node) {
            scope = scopes.len();
            scopes.push(Scope { in_function: true, ..outer });
        }
        let first = pending.len();
        pending.extend(node.named_children(&mut node.walk()).map(|child| (child, scope)));
        pending[first..].reverse();
    }
    (found, broken)
}

impl<'a> Definition<'a> {
    fn new(name: String, mut node: Node<'a>, source: &str, is_prototype: bool) -> Definition<'a> {
        while let Some(parent) = node.parent().filter(|parent| wraps(*parent, node, source)) {
            node = parent;
        }
        let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
        let is_attribute = |node: &Node<'_>| matches!(node.kind(), "attribute_item" | "decorator");
        let mut nodes: Vec<Node<'_>> =
            before.take_while(|node| is_attribute(node) || node.is_extra()).filter(is_attribute).collect();
        nodes.reverse();
        nodes.push(node);
        let end = node.end_position();
        let first_line = nodes[0].start_position().row + 1;
        let last_line = end.row + usize::from(end.column > 0);
        Definition { name, nodes, first_line, last_line: last_line.max(first_line), is_prototype }
    }
}

/// Whether a parent is part of the definition: `export`, `template<…>`, the `const` of `const f = …`.
fn wraps(parent: Node<'_>, node: Node<'_>, source: &str) -> bool {
    match parent.kind() {
        "decorated_definition" | "export_statement" | "template_declaration" | "ambient_declaration" => true,
        // Under Go's `iota` a constant's value is its place in the group.
        "const_declaration"
            if node.child_by_field_name("value").is_none_or(|value| text(value, source).contains("iota")) =>
        {
            true
        }
        "lexical_declaration"
        | "variable_declaration"
        | "expression_statement"
        | "type_declaration"
        | "const_declaration"
        | "var_declaration" => parent.named_child_count() == 1,
        _ => false,
    }
}

fn name_of(language: Language, node: Node<'_>, source: &str, in_function: bool) -> Option<(String, Role)> {
    use Language::*;
    let field = |name: &str| node.child_by_field_name(name);
    let named = |name: &str, role| Some((plain(field(name)?, source), role));
    let holds_function = |name: &str| field(name).is_some_and(is_function_value);
    let is_identifier = |name: &str| field(name).is_some_and(|node| node.kind() == "identifier");
    match (language, node.kind()) {
        (Rust, "function_item" | "function_signature_item") | (Python, "function_definition") => {
            named("name", Role::Function)
        }
        (
            Rust,
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" | "associated_type"
            | "const_item" | "static_item" | "macro_definition" | "mod_item",
        )
        | (Python, "class_definition") => named("name", Role::Other),
        (Rust, "impl_item") => {
            let names =
                [field("type"), field("trait")].into_iter().flatten().map(|node| type_name(node, source));
            Some((names.collect::<Vec<_>>().join("."), Role::Scope))
        }
        (Python, "assignment") if !in_function && is_identifier("left") => named("left", Role::Other),

        (
            JavaScript,
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "method_definition"
            | "method_signature"
            | "abstract_method_signature",
        ) => named("name", Role::Function),
        (
            JavaScript,
            "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "type_alias_declaration"
            | "enum_declaration"
            | "internal_module"
            | "module"
            | "public_field_definition",
        ) => named("name", Role::Other),
        (JavaScript, "field_definition") => named("property", Role::Other),
        (JavaScript, "variable_declarator")
            if is_identifier("name") && (!in_function || holds_function("value")) =>
        {
            named("name", Role::Other)
        }
        (JavaScript, "pair") if holds_function("value") => named("key", Role::Function),
        (JavaScript, "assignment_expression") if holds_function("right") => named("left", Role::Function),
        (JavaScript, "export_statement") if field("value").is_some() => {
            Some(("default".to_owned(), Role::Other))
        }

        (Go, "function_declaration" | "method_elem") => named("name", Role::Function),
        (Go, "method_declaration") => {
            let receiver = field("receiver")?.named_child(0)?.child_by_field_name("type")?;
            Some((
                format!("{}.{}", type_name(receiver, source), plain(field("name")?, source)),
                Role::Function,
            ))
        }
        (Go, "type_spec" | "type_alias" | "const_spec" | "var_spec") if !in_function => {
            named("name", Role::Other)
        }

        (Java, "method_declaration" | "constructor_declaration" | "compact_constructor_declaration") => {
            named("name", Role::Function)
        }
        (
            Java,
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration"
            | "enum_constant",
        ) => named("name", Role::Other),
        (Java, "field_declaration" | "constant_declaration") => {
            Some((plain(field("declarator")?.child_by_field_name("name")?, source), Role::Other))
        }

        (C, "function_definition") => Some((declared(node, source)?.0, Role::Function)),
        (C, "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier")
            if field("body").is_some() =>
        {
            // `typedef struct point {…} point;` is one definition.
            let typedef = node
                .parent()
                .filter(|parent| parent.kind() == "type_definition")
                .and_then(|parent| declared(parent, source));
            named("name", Role::Other).filter(|own| typedef.is_none_or(|typedef| typedef.0 != own.0))
        }
        (C, "namespace_definition") => named("name", Role::Scope),
        (C, "preproc_def" | "preproc_function_def" | "alias_declaration" | "concept_definition") => {
            named("name", Role::Other)
        }
        (C, "type_definition" | "declaration" | "field_declaration") if !in_function => {
            declared(node, source)
                .map(|(name, is_function)| (name, if is_function { Role::Prototype } else { Role::Other }))
        }
        _ => None,
    }
}

fn is_function_value(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// The name at the heart of a C declarator, and whether it is a function's.
fn declared(node: Node<'_>, source: &str) -> Option<(String, bool)> {
    let mut node = node.child_by_field_name("declarator")?;
    let mut is_function = false;
    while node.kind().ends_with("declarator") {
        is_function |= node.kind() == "function_declarator";
        node = node.child_by_field_name("declarator").or_else(|| node.named_child(0))?;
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
        .map_or((text(node, source), None), |(name, operator)| (name, Some(operator)));
    let mut depth = 0usize;
    let mut outside_brackets = |c: &char| {
        depth += usize::from(*c == '<');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(*c == '>'));
        is_outside
    };
    let name = name
        .chars()
        .filter(&mut outside_brackets)
        .chain(operator.iter().flat_map(|rest| "operator".chars().chain(rest.chars())));
    name.filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\'')).collect::<String>().replace("::", ".")
}

pub fn text<'a>(node: Node<'_>, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}
