package org.baobabowl.protege.work;

/** Hears how long work is going, on the thread that does it. Interrupting that thread cancels the work. */
public interface Monitor<T> {
    /** The total is 0 where the steps cannot be counted. */
    void progress(String stage, long done, long total);

    /** An answer that a later one will complete. */
    void partial(T answer);
}
