package dev.allot.api.contract;

/** The body of a call that takes a group.  */
public interface GroupRequest extends CrossChecked {
    GroupDescription group();
}
