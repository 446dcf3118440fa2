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

/// Names that say nothing about which project this is, and headings that are no name.
const GENERIC_NAMES: &str = "about api app application backend changelog cli client contents \
    contributing core demo description development doc docs documentation example features \
    frontend gettingstarted index install installation intro introduction laravel lib license \
    main monorepo myapp mypackage myproject myv0project name nextapp nextjs note notes nuxtapp \
    overview package parent prerequisites project projectname projecttitle quickstart readme \
    readmemd repo requirements restexpress root sdk server setup site source src tableofcontents \
    template test tests todo tools untitled usage viteapp viteproject vitereactshadcnts \
    vitereacttypescriptstarter warning web website welcome workspace www yourproject";

pub fn is_template_text(text: &str) -> bool {
    let text = text.to_lowercase();
    TEMPLATE_PHRASES.iter().any(|phrase| text.contains(phrase))
}

/// Also true of a variable that a template or a build would fill in.
pub fn is_generic_name(name: &str) -> bool {
    let letters = squashed(name);
    letters.is_empty()
        || has_variable(name)
        || GENERIC_NAMES.split(' ').any(|generic| generic == letters)
}

pub fn has_variable(text: &str) -> bool {
    ["{{", "${", "<%"].iter().any(|sign| text.contains(sign))
}
