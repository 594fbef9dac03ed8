use std::fmt::Debug;

use mariod_protocol::{
    ClientMessage, DecodeError, Decoder, Encoding, Keys, MAX_CLIENT_MESSAGE, ServerMessage,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Deserialize)]
struct Vector {
    name: String,
    from: String,
    json: String,
    bincode: String,
}

fn vectors() -> Vec<Vector> {
    serde_json::from_str(include_str!("../vectors.json")).unwrap()
}

fn decode<T: DeserializeOwned>(encoding: Encoding, mut bytes: &[u8]) -> Result<Option<T>, DecodeError> {
    Decoder::new(encoding, MAX_CLIENT_MESSAGE).decode(&mut bytes)
}

/// Feeds the bytes one at a time, as a slow socket might.
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(vector: &Vector) {
    let forms = [
        (Encoding::Json, format!("{}\n", vector.json).into_bytes()),
        (Encoding::Bincode, hex::decode(&vector.bincode).unwrap()),
    ];
    let message: T = serde_json::from_str(&vector.json).unwrap();
    for (encoding, bytes) in forms {
        let mut decoder = Decoder::new(encoding, MAX_CLIENT_MESSAGE);
        for length in 0..bytes.len() {
            assert_eq!(decoder.decode::<T>(&mut &bytes[..length]).unwrap(), None, "{}", vector.name);
        }
        assert_eq!(decoder.decode::<T>(&mut &bytes[..]).unwrap().as_ref(), Some(&message), "{}", vector.name);
        let mut encoded = Vec::new();
        encoding.encode(&message, &mut encoded);
        assert_eq!(encoded, bytes, "{}", vector.name);
    }
}

#[test]
fn both_encodings_match_the_published_bytes() {
    assert!(vectors().len() >= 10);
    for vector in vectors() {
        if vector.from == "client" {
            check::<ClientMessage>(&vector)
        } else {
            check::<ServerMessage>(&vector)
        }
    }
}

#[test]
fn json_allows_blank_lines_and_cr_lf() {
    let message = decode(Encoding::Json, b"\r\n \n{ \"act\": 18 }\r\n").unwrap();
    assert_eq!(message, Some(ClientMessage::Act(Keys::RIGHT | Keys::SPEED)));
}

#[test]
fn bad_input_is_an_error_that_names_its_cause() {
    let blank_lines = vec![b'\n'; MAX_CLIENT_MESSAGE + 1];
    let cases: [(Encoding, &[u8], &str); 10] = [
        (Encoding::Json, b"{\"act\":64}\n", "keys 64"),
        (Encoding::Json, b"{\"play\":{\"option\":\"\"}}\n", "unknown field `option`"),
        (Encoding::Json, b"{\"jump\":1}\n", "unknown variant `jump`"),
        (Encoding::Json, &blank_lines, "longer than the limit"),
        (Encoding::Bincode, b"\xff\xff\xff\xff", "longer than the limit"),
        (Encoding::Bincode, b"\x06\0\0\0\x01\0\0\0\x02\x00", "1 bytes left over"),
        (Encoding::Bincode, b"\x04\0\0\0\x63\0\0\0", "not a valid message"),
        (Encoding::Bincode, b"\x0e\0\0\0\x08\0\0\0\x02\0\0\0\0\0\0\0\x02\x40", "keys 64"),
        (Encoding::Json, b"{\"step\":\"22\"}\n", "expected a sequence"),
        // A string that claims to be longer than memory.
        (Encoding::Bincode, b"\x0d\0\0\0\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\x7f", "not a valid message"),
    ];
    for (encoding, bytes, cause) in cases {
        let error = decode::<ClientMessage>(encoding, bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}
