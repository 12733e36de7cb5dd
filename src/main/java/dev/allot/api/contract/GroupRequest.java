package dev.allot.api.contract;

/** The body of a call that takes a group. {@link dev.allot.api.contract.json.RequestReader} reads any such record. */
public interface GroupRequest extends CrossChecked {
    GroupDescription group();
}
