/** Every DuckDB instance starts with these, so that no query makes it download or load an extension. */
export const OFFLINE_SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_community_extensions: 'false',
  allow_persistent_secrets: 'false',
} as const;
