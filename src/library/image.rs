//! Reads `lib/modules`, the jimage file that holds a runtime's classes and resources.
//!
//! ```text
//! header | redirects (i32 each) | offsets (u32 each) | locations | strings | contents
//! ```
//!
//! A path hashes to a redirect, which gives its index or a seed to hash it with again. The offset at
//! that index points to a location: the parts of the path, as strings, and the place of the contents.

use std::path::Path;

use memmap2::Mmap;

const MAGIC: u32 = 0xCAFE_DADA;
const VERSION: u32 = 0x1_0000;
const HEADER: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

pub struct Image {
    bytes: Mmap,
    count: usize,
    locations: usize,
    strings: usize,
    contents: usize,
}

fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes)
}

impl Image {
    pub fn open(path: &Path) -> Result<Image, String> {
        // SAFETY: the file belongs to an installed package, which installers replace and never rewrite.
        let bytes = std::fs::File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
        let bytes = bytes.map_err(|error| format!("cannot read the class library {}: {error}", path.display()))?;
        let header: Option<Vec<_>> = (0..HEADER).step_by(4).map(|offset| word(&bytes, offset)).collect();
        let Some(&[MAGIC, VERSION, _, _, count @ 1..=u32::MAX, locations_size, strings_size]) = header.as_deref()
        else {
            return Err(format!("{} is not the module image of a Java 25 runtime", path.display()));
        };
        let locations = HEADER + 8 * count as usize;
        let strings = locations + locations_size as usize;
        Ok(Image { bytes, count: count as usize, locations, strings, contents: strings + strings_size as usize })
    }

    /// The contents at a path such as `/java.base/java/lang/Object.class`. Compressed images are not read.
    pub fn find(&self, path: &str) -> Option<&[u8]> {
        let hash = |seed: u32| {
            let hash = path.bytes().fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & 0x7fff_ffff) as usize % self.count
        };
        let index = match word(&self.bytes, HEADER + 4 * hash(HASH_MULTIPLIER))? as i32 {
            0 => return None,
            seed @ 1.. => hash(seed as u32),
            negated => !negated as usize,
        };
        let [_, module, folder, base, extension, offset, compressed, size] = self.location(index)?;
        let mut rest = path.as_bytes();
        for (before, part, after) in [("/", module, "/"), ("", folder, "/"), ("", base, ""), (".", extension, "")] {
            let text = self.bytes.get(self.strings + part..)?.split(|&byte| byte == 0).next()?;
            if !text.is_empty() {
                rest = rest.strip_prefix(before.as_bytes())?.strip_prefix(text)?.strip_prefix(after.as_bytes())?;
            }
        }
        self.bytes.get(self.contents + offset..)?.get(..size).filter(|_| rest.is_empty() && compressed == 0)
    }

    /// Each attribute is a byte with its kind and length, and then a big-endian number. Kind 0 ends the list.
    fn location(&self, index: usize) -> Option<[usize; 8]> {
        let mut rest =
            self.bytes.get(self.locations + word(&self.bytes, HEADER + 4 * (self.count + index))? as usize..)?;
        let mut attributes = [0; 8];
        while let [first @ 8..=255, tail @ ..] = rest {
            let (number, tail) = tail.split_at_checked((*first as usize & 7) + 1)?;
            *attributes.get_mut(*first as usize >> 3)? = number.iter().fold(0, |sum, &byte| sum << 8 | byte as usize);
            rest = tail;
        }
        Some(attributes)
    }
}
