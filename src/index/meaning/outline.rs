//! An ONNX file less its large weights.
//!
//! rten copies every weight that is stored inside an ONNX file, which takes longer than embedding
//! a question. But it borrows "external data", which a model names by file, offset and length. An
//! outline is a copy of the model that calls its large weights external, at the offsets where they
//! already are in the original.
//!
//! ONNX is a Protocol Buffers message: <https://protobuf.dev/programming-guides/encoding/>.

/// What an outline calls the original file. rten insists on this ending.
pub const ORIGINAL: &str = "original.data";
/// A smaller weight is as quick to copy as to describe.
const LARGE_BYTES: usize = 64 << 10;

// These are the numbers of fields and of their values in onnx.proto.
const MODEL_GRAPH: u64 = 7;
const GRAPH_INITIALIZER: u64 = 5;
const TENSOR_DATA_TYPE: u64 = 2;
const TENSOR_RAW_DATA: u64 = 9;
const TENSOR_EXTERNAL_DATA: u64 = 13;
const TENSOR_DATA_LOCATION: u64 = 14;
const ENTRY_KEY: u64 = 1;
const ENTRY_VALUE: u64 = 2;
const TYPE_UINT8: u8 = 2;
const TYPE_INT8: u8 = 3;
const LOCATION_EXTERNAL: u64 = 1;

// These are the ways in which a field's value can be written.
const VARINT: u64 = 0;
const EIGHT_BYTES: u64 = 1;
const LENGTH_AND_BYTES: u64 = 2;
const FOUR_BYTES: u64 = 5;

struct Field<'a> {
    number: u64,
    value: &'a [u8],
    /// The field as it was written, with its number and length.
    whole: &'a [u8],
}

/// `None` if the file is damaged, or if a large weight is not made of single bytes. Wider numbers
/// cannot be borrowed, since ONNX does not align them.
pub fn outline(file: &[u8]) -> Option<Vec<u8>> {
    rewrite(file, MODEL_GRAPH, |graph| {
        rewrite(graph, GRAPH_INITIALIZER, |tensor| {
            outline_tensor(tensor, file)
        })
    })
}

fn outline_tensor(tensor: &[u8], file: &[u8]) -> Option<Vec<u8>> {
    if tensor.len() < LARGE_BYTES {
        return Some(tensor.to_vec());
    }
    let fields = fields(tensor)?;
    let value_of = |number| Some(fields.iter().find(|field| field.number == number)?.value);
    if !matches!(value_of(TENSOR_DATA_TYPE)?, [TYPE_UINT8 | TYPE_INT8]) {
        return None;
    }
    let data = value_of(TENSOR_RAW_DATA)?;
    let offset = data.as_ptr().addr() - file.as_ptr().addr();

    let mut out = Vec::new();
    for field in &fields {
        if field.number != TENSOR_RAW_DATA {
            out.extend(field.whole);
        }
    }
    for (key, value) in [
        ("location", ORIGINAL),
        ("offset", &offset.to_string()),
        ("length", &data.len().to_string()),
    ] {
        let mut entry = Vec::new();
        write_bytes(&mut entry, ENTRY_KEY, key.as_bytes());
        write_bytes(&mut entry, ENTRY_VALUE, value.as_bytes());
        write_bytes(&mut out, TENSOR_EXTERNAL_DATA, &entry);
    }
    write_varint(&mut out, (TENSOR_DATA_LOCATION << 3) | VARINT);
    write_varint(&mut out, LOCATION_EXTERNAL);
    Some(out)
}

/// A copy of a message in which each field with this number has gone through `change`.
fn rewrite(
    message: &[u8],
    number: u64,
    change: impl Fn(&[u8]) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let mut out = Vec::new();
    for field in fields(message)? {
        if field.number == number {
            write_bytes(&mut out, number, &change(field.value)?);
        } else {
            out.extend(field.whole);
        }
    }
    Some(out)
}

fn fields(mut rest: &[u8]) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let start = rest;
        let tag = read_varint(&mut rest)?;
        let length = match tag & 7 {
            VARINT => varint_length(rest)?,
            EIGHT_BYTES => 8,
            LENGTH_AND_BYTES => read_varint(&mut rest)?.try_into().ok()?,
            FOUR_BYTES => 4,
            _ => return None,
        };
        fields.push(Field {
            number: tag >> 3,
            value: rest.split_off(..length)?,
            whole: &start[..start.len() - rest.len()],
        });
    }
    Some(fields)
}

/// A varint has seven bits in each byte, the lowest first. The eighth bit says that more follow.
fn varint_length(bytes: &[u8]) -> Option<usize> {
    Some(bytes.iter().position(|&byte| byte < 0x80)? + 1)
}

fn read_varint(rest: &mut &[u8]) -> Option<u64> {
    let bytes = rest.split_off(..varint_length(rest)?)?;
    let append = |value: u64, byte: &u8| (value << 7) | u64::from(byte & 0x7f);
    Some(bytes.iter().rfold(0, append))
}

fn write_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn write_bytes(out: &mut Vec<u8>, number: u64, value: &[u8]) {
    write_varint(out, (number << 3) | LENGTH_AND_BYTES);
    write_varint(out, value.len() as u64);
    out.extend(value);
}

#[cfg(test)]
mod tests {
    use super::*;

    const TYPE_FLOAT: u8 = 1;

    fn model(data_type: u8, weight: &[u8]) -> Vec<u8> {
        let mut tensor = vec![(TENSOR_DATA_TYPE << 3) as u8, data_type];
        let (mut graph, mut model) = (Vec::new(), Vec::new());
        write_bytes(&mut tensor, TENSOR_RAW_DATA, weight);
        write_bytes(&mut graph, GRAPH_INITIALIZER, &tensor);
        write_bytes(&mut model, MODEL_GRAPH, &graph);
        model
    }

    #[test]
    fn a_large_weight_becomes_its_place_in_the_file() {
        let file = model(TYPE_INT8, &[7; LARGE_BYTES]);
        let outline = outline(&file).unwrap();
        let offset = (file.len() - LARGE_BYTES).to_string();
        assert!(outline.len() < 100);
        assert!(String::from_utf8_lossy(&outline).contains(&format!("offset\x12\x02{offset}")));
    }

    #[test]
    fn a_small_weight_stays() {
        let file = model(TYPE_FLOAT, &[7; 400]);
        assert_eq!(outline(&file), Some(file));
    }

    #[test]
    fn large_floats_and_cut_files_have_no_outline() {
        assert_eq!(outline(&model(TYPE_FLOAT, &[7; LARGE_BYTES])), None);
        let file = model(TYPE_INT8, &[7; 400]);
        for length in 1..file.len() {
            assert_eq!(outline(&file[..length]), None);
        }
    }
}
