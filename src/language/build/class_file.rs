//! Reads just enough of a JVM class file to see whether `java` can start it.

const PUBLIC: u16 = 0x0001;
const PRIVATE: u16 = 0x0002;
const STATIC: u16 = 0x0008;
/// From Java 25 on, `main` need not be public or static, or take arguments.
const RELAXED_VERSION: u16 = 69;

#[derive(Debug, PartialEq)]
pub struct Class {
    /// With its package, as `java` takes it.
    pub name: String,
    /// The name of the file that it was compiled from, without folders.
    pub source: String,
    pub has_main: bool,
}

#[derive(Clone, Copy)]
enum Constant<'a> {
    Text(&'a [u8]),
    Class(u16),
    Other,
}

struct Reader<'a> {
    rest: &'a [u8],
    constants: Vec<Constant<'a>>,
}

struct Member<'a> {
    access: u16,
    name: &'a [u8],
    descriptor: &'a [u8],
}

impl Member<'_> {
    fn is_main(&self, version: u16) -> bool {
        let takes_arguments = self.descriptor == b"([Ljava/lang/String;)V";
        let is_classic = takes_arguments && self.access & (PUBLIC | STATIC) == PUBLIC | STATIC;
        let is_relaxed = (takes_arguments || self.descriptor == b"()V") && self.access & PRIVATE == 0;
        self.name == b"main" && (is_classic || version >= RELAXED_VERSION && is_relaxed)
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    fn number(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    fn text_at(&self, index: u16) -> Option<&'a [u8]> {
        match self.constants.get(usize::from(index))? {
            Constant::Text(text) => Some(text),
            _ => None,
        }
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let index = self.number()?;
        self.text_at(index)
    }

    fn read_constants(&mut self) -> Option<()> {
        let count = usize::from(self.number()?);
        while self.constants.len() < count {
            let constant = match self.take(1)?[0] {
                1 => self.number().and_then(|length| self.take(length.into())).map(Constant::Text),
                7 => self.number().map(Constant::Class),
                8 | 16 | 19 | 20 => self.take(2).map(|_| Constant::Other),
                15 => self.take(3).map(|_| Constant::Other),
                3 | 4 | 9..=12 | 17 | 18 => self.take(4).map(|_| Constant::Other),
                // A long or a double fills two places.
                5 | 6 => {
                    self.constants.push(Constant::Other);
                    self.take(8).map(|_| Constant::Other)
                }
                _ => None,
            };
            self.constants.push(constant?);
        }
        Some(())
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }

    fn attribute(&mut self) -> Option<(&'a [u8], &'a [u8])> {
        let name = self.text()?;
        let length = u32::from_be_bytes(self.take(4)?.try_into().ok()?);
        Some((name, self.take(length as usize)?))
    }

    fn member(&mut self) -> Option<Member<'a>> {
        let member = Member { access: self.number()?, name: self.text()?, descriptor: self.text()? };
        self.list(Self::attribute).map(|_| member)
    }
}

pub fn read(bytes: &[u8]) -> Option<Class> {
    let mut reader =
        Reader { rest: bytes.strip_prefix(b"\xca\xfe\xba\xbe")?, constants: vec![Constant::Other] };
    let (_minor, version) = (reader.number()?, reader.number()?);
    reader.read_constants()?;
    let (_access, this, _super) = (reader.number()?, reader.number()?, reader.number()?);
    let Constant::Class(name) = *reader.constants.get(usize::from(this))? else { return None };
    let (_interfaces, _fields) = (reader.list(Reader::number)?, reader.list(Reader::member)?);
    let has_main = reader.list(Reader::member)?.iter().any(|method| method.is_main(version));
    let source = reader.list(Reader::attribute)?.into_iter().find(|(name, _)| name == b"SourceFile");
    let source = source.and_then(|(_, index)| reader.text_at(u16::from_be_bytes(index.try_into().ok()?)));
    Some(Class {
        name: String::from_utf8_lossy(reader.text_at(name)?).replace('/', "."),
        source: String::from_utf8_lossy(source.unwrap_or_default()).into_owned(),
        has_main,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::{config, damage};

    /// The class `p.A`, with a long constant and one method `main` of the given access.
    fn class(version: u8, access: u8) -> Vec<u8> {
        let mut bytes = vec![0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, version, 0, 9];
        for text in ["p/A", "main", "([Ljava/lang/String;)V", "SourceFile", "A.java"] {
            bytes.extend([1, 0, text.len() as u8].into_iter().chain(text.bytes()));
        }
        bytes.extend([5, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 1]);
        bytes.extend([0, 0, 0, 8, 0, 0, 0, 0, 0, 0]);
        bytes.extend([0, 1, 0, access, 0, 2, 0, 3, 0, 0]);
        bytes.extend([0, 1, 0, 4, 0, 0, 0, 2, 0, 5]);
        bytes
    }

    #[test]
    fn main_must_be_public_and_static_before_java_25() {
        assert_eq!(
            read(&class(61, 9)),
            Some(Class { name: "p.A".into(), source: "A.java".into(), has_main: true })
        );
        assert!(!read(&class(61, 1)).unwrap().has_main);
        assert!(read(&class(69, 0)).unwrap().has_main);
    }

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn a_damaged_class_is_refused_or_read_from_its_own_bytes(
            damage in damage(&["\x01", "\x02", "\x05", "\x07", "\x09", "\0\0"]),
            cut in any::<prop::sample::Index>(),
        ) {
            let sound = class(61, 9);
            prop_assert_eq!(read(&sound[..cut.index(sound.len())]), None);
            let bytes = damage.to_bytes(&sound);
            if let Some(class) = read(&bytes) {
                let text = String::from_utf8_lossy(&bytes).replace('/', ".");
                let is_within = |part: &str| part.replace('/', ".").split('\u{fffd}').all(|it| text.contains(it));
                prop_assert!(is_within(&class.name) && is_within(&class.source));
                prop_assert!(!class.has_main || text.contains("main"));
                prop_assert_eq!(read(&[&bytes[..], &sound].concat()), Some(class));
            }
        }
    }
}
