interface Symptom {
  /** Beside a row. */
  mark: string;
  /** Follows "3 keys with". */
  phrase: (detail: string) => string;
}

const plain = (mark: string, phrase: string): Symptom => ({ mark, phrase: () => phrase });

/** What rows can show, in the order in which it is told. */
export const SYMPTOMS = {
  nullKey: plain('NULL in the key', 'NULL in the key'),
  nullStart: plain('no start', 'a version that has no start'),
  future: { mark: 'starts in the future', phrase: (time) => `a version that starts after ${time}` },
  stranded: {
    mark: 'at an old marker',
    phrase: (end) => `a version that ends at ${end}, which is not the marker`,
  },
  partsCollide: {
    mark: 'other key parts',
    phrase: (columns) => `different values of ${columns} in one history`,
  },
  sharedId: plain("another key's id", 'an id that another key has too'),
  repeatedDeletion: plain('deleted again', 'one deletion record after another'),
  openTwice: plain('one of several open', 'several open versions'),
  inverted: plain('ends before it starts', 'a version that ends before it starts'),
  empty: plain('ends as it starts', 'a version that ends as it starts'),
  overlap: plain('overlaps', 'overlapping versions'),
  repeatedId: plain('repeated id', 'a repeated id'),
  nullFlag: { mark: 'NULL flag', phrase: (column) => `NULL in ${column}` },
  lacksMarker: {
    mark: 'NULL, not the marker',
    phrase: (marker) => `an open version that holds NULL, not ${marker}`,
  },
  identical: plain('same data as before', 'consecutive versions with identical data'),
  volatile: { mark: 'barely differs', phrase: (columns) => `versions that differ only in ${columns}` },
  massDeletion: {
    mark: 'closed with most others',
    phrase: (time) => `a deletion at ${time}, when at least half of all keys were deleted`,
  },
  massChange: {
    mark: 'opened with all others',
    phrase: (time) => `a new version at ${time}, as every key got`,
  },
  unfilled: {
    mark: 'new column is NULL',
    phrase: (column) => `NULL in ${column}, in an open version older than that column`,
  },
  clockStart: {
    mark: 'started by the clock',
    phrase: (column) => `a version that starts later than its ${column}, unlike newer ones`,
  },
} satisfies Record<string, Symptom>;

export type SymptomId = keyof typeof SYMPTOMS;
