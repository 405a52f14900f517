//! The bytes of a file, in pages that clones of the VM share until one of them writes.

use std::sync::Arc;

const PAGE: usize = 64 << 10;

/// Every page but the last is full, and none is empty.
#[derive(Clone, Default)]
pub struct Contents(Vec<Arc<Vec<u8>>>);

impl Contents {
    pub fn of(bytes: &[u8]) -> Contents {
        Contents(bytes.chunks(PAGE).map(|page| Arc::new(page.to_vec())).collect())
    }

    pub fn size(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * PAGE + last.len())
    }

    /// Cuts the file short, or pads it with zeros.
    pub fn resize(&mut self, size: usize) {
        let first_changed = size.min(self.size()) / PAGE;
        self.0.resize_with(size.div_ceil(PAGE), Arc::default);
        for (index, page) in self.0.iter_mut().enumerate().skip(first_changed) {
            Arc::make_mut(page).resize((size - index * PAGE).min(PAGE), 0);
        }
    }

    /// Fills as much of `buffer` as the file has from `position` on, and says how much that is.
    pub fn read(&self, position: usize, buffer: &mut [u8]) -> usize {
        let count = buffer.len().min(self.size().saturating_sub(position));
        let mut done = 0;
        while done < count {
            let page = &self.0[(position + done) / PAGE][(position + done) % PAGE..];
            let piece = page.len().min(count - done);
            buffer[done..done + piece].copy_from_slice(&page[..piece]);
            done += piece;
        }
        count
    }

    /// Overwrites bytes that the file already has.
    pub fn write(&mut self, mut position: usize, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let page = &mut Arc::make_mut(&mut self.0[position / PAGE])[position % PAGE..];
            let (piece, rest) = bytes.split_at(page.len().min(bytes.len()));
            page[..piece.len()].copy_from_slice(piece);
            (position, bytes) = (position + piece.len(), rest);
        }
    }

    pub fn to_vec(&self) -> Vec<u8> {
        self.0.iter().map(|page| page.as_slice()).collect::<Vec<_>>().concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn behaves_as_a_vector_and_leaves_clones_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut contents, mut model) = (Contents::default(), Vec::new());
        for round in 0..400 {
            let before = (contents.clone(), model.clone());
            let size = (random.usize(..5) * PAGE + random.usize(..3) * random.usize(..9)).saturating_sub(4);
            contents.resize(size);
            model.resize(size, 0);
            let start = random.usize(..=size);
            let bytes: Vec<u8> = (0..random.usize(..=size - start)).map(|index| (index + round) as u8).collect();
            contents.write(start, &bytes);
            model[start..start + bytes.len()].copy_from_slice(&bytes);

            let (position, mut buffer) = (random.usize(..size + 9), vec![0; random.usize(..3 * PAGE)]);
            let count = contents.read(position, &mut buffer);
            assert!(buffer[..count].iter().eq(model.iter().skip(position).take(buffer.len())));
            assert!(contents.to_vec() == model && before.0.to_vec() == before.1);
        }
    }
}
