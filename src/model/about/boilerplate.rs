//! The names and words that generators and forges leave in a new project.

use super::prose::squashed;

/// In lower case.
const TEMPLATE_PHRASES: [&str; 42] = [
    "a minimal electron application",
    "a new flutter ",
    "a sample command-line application",
    "a short description of",
    "a starting point for",
    "add your description here",
    "an electron application with",
    "automatically created by",
    "bootstrapped with",
    "brief description of what this project",
    "create-next-app",
    "default template for",
    "delete this and the text",
    "demo project for spring boot",
    "describe your project",
    "description goes here",
    "everything you need to build a svelte",
    "give a short introduction of your project",
    "laravel is a web application framework",
    "look at the nuxt",
    "lorem ipsum",
    "my electron application description",
    "one paragraph of project description",
    "progressive node.js framework for building",
    "project created with `create-",
    "project created with [",
    "project description here",
    "project was generated using",
    "project was generated with",
    "skeleton application for the laravel",
    "the laravel framework.",
    "this is a blank project for cdk",
    "this is a new react native project",
    "this is an expo project",
    "this readme would normally document",
    "this template provides a minimal setup",
    "this template should help get you started",
    "this turborepo starter",
    "this website is built using docusaurus",
    "to make it easy for you to get started with gitlab",
    "todo: ",
    "write a short summary",
];

/// Names that say nothing about which project this is.
const GENERIC_NAMES: &str = "api app application backend cli client core demo doc docs \
    documentation example frontend index laravel lib main monorepo myapp mypackage myproject \
    myv0project name nextapp nextjs notes nuxtapp package parent project projectname projecttitle \
    readme readmemd repo restexpress root sdk server site source src template test tests tools \
    untitled viteapp viteproject vitereactshadcnts vitereacttypescriptstarter web website welcome \
    workspace www yourproject";

/// Headings that a README may begin with, and that are no title.
const SECTION_NAMES: &str = "about build building changelog contents contributing description \
    development features gettingstarted install installation intro introduction license note \
    overview prerequisites quickstart requirements setup tableofcontents todo usage warning";

pub fn is_template_text(text: &str) -> bool {
    let text = text.to_lowercase();
    TEMPLATE_PHRASES.iter().any(|phrase| text.contains(phrase))
}

/// Also true of a variable that a template or a build would fill in.
pub fn is_generic_name(name: &str) -> bool {
    let letters = squashed(name);
    letters.is_empty()
        || has_variable(name)
        || is_section_name(name)
        || GENERIC_NAMES.split(' ').any(|generic| generic == letters)
}

pub fn is_section_name(heading: &str) -> bool {
    let letters = squashed(heading);
    SECTION_NAMES.split(' ').any(|name| name == letters)
}

pub fn has_variable(text: &str) -> bool {
    ["{{", "${", "<%"].iter().any(|sign| text.contains(sign))
}
