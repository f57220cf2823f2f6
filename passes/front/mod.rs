//! From source to `checked`: names, types, ownership and frames. These passes are trusted.

pipeline! { Front;
}
