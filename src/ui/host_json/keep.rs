//! The visitors that build a tree of only some of a JSON text.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// Far more than any real request holds.
pub const MAX_VALUES: usize = 50_000;
/// A search stops once it has found this many.
const MAX_FOUND: usize = 1000;

/// What to keep of a value.
#[derive(Clone, Copy)]
pub enum Keep {
    Everything,
    /// Only that it was there. It is read as null.
    Presence,
    /// These fields of an object, or of each object in a list.
    Fields(&'static [(&'static str, Keep)]),
    /// One list of all that this function finds in the value's strings, at any depth.
    Found(Finder),
}

/// Takes the key that a string stands under, if there is one, and the string.
pub type Finder = fn(Option<&str>, &str) -> Vec<String>;

/// Reads one value.
pub struct Builder<'a> {
    keep: Keep,
    /// How many values have been built from the whole text so far.
    built: &'a mut usize,
}

impl Builder<'_> {
    pub fn new(keep: Keep, built: &mut usize) -> Builder<'_> {
        Builder { keep, built }
    }

    /// `None` for a field to pass over.
    fn keep_of_field(&self, key: &str) -> Option<Keep> {
        let Keep::Fields(fields) = self.keep else {
            return Some(self.keep);
        };
        let (_, keep) = fields.iter().find(|(name, _)| *name == key)?;
        Some(*keep)
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        *self.built += 1;
        if *self.built > MAX_VALUES {
            return Err(D::Error::custom(format!(
                "it holds more than {MAX_VALUES} values"
            )));
        }
        match self.keep {
            Keep::Everything | Keep::Fields(_) => parser.deserialize_any(self),
            Keep::Presence => IgnoredAny::deserialize(parser).map(|_| Value::Null),
            Keep::Found(find) => {
                let mut found = Vec::new();
                parser.deserialize_any(Search {
                    find,
                    key: None,
                    found: &mut found,
                })?;
                *self.built += found.len();
                Ok(found.into())
            }
        }
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(Builder::new(self.keep, self.built))? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = object.next_key::<String>()? {
            if let Some(keep) = self.keep_of_field(&key) {
                fields.insert(key, object.next_value_seed(Builder::new(keep, self.built))?);
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        Ok(fields.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }
}

/// Shows each string of one value to a [`Finder`], and builds nothing.
struct Search<'a> {
    find: Finder,
    key: Option<&'a str>,
    found: &'a mut Vec<String>,
}

impl Search<'_> {
    fn below<'a>(&'a mut self, key: Option<&'a str>) -> Search<'a> {
        Search {
            find: self.find,
            key,
            found: self.found,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let key = self.key;
        while list.next_element_seed(self.below(key))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<(), A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            object.next_value_seed(self.below(Some(&key)))?;
        }
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        if self.found.len() < MAX_FOUND {
            self.found.extend((self.find)(self.key, text));
        }
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
